// Counts the nodes that a body will expand to, so that too many are refused before any is made. On the way it
// reads the files of Inlines.
#pragma once

#include "parsers/library.hpp"

namespace x3flow {

/// Of an Inline with these values; null if it is not to be loaded.
const FieldValue* urlsToLoad(const NodeType& type, List<FieldValue> values);

class Census {
 public:
  explicit Census(Library& library) : library_(library) {}

  /// `given` has an instance's values, on which the Inlines in its body may depend through IS.
  /// Throws LoadError.
  std::uint64_t sizeOf(const Body& body, Place place, List<FieldValue> given);
  /// After sizeOf() has thrown.
  void forgetUnfinished();
  /// What an Inline loads; null if nothing.
  const Body* bodyAt(const FieldValue* urls, std::string_view name);
  [[noreturn]] void failRecursive(Place place) const;

 private:
  Library& library_;
  /// By body and any arguments that matter; nothing while it is being counted.
  std::map<std::pair<const Body*, std::string>, std::optional<std::uint64_t>> sizes_;
};

}  // namespace x3flow
