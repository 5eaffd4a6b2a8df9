// The little that writing the page's data needs. page/src/data.ts describes that data.
#pragma once

#include "exporters/graph/route_graph.hpp"

#include <x3flow/text.hpp>

#include <fmt/format.h>

namespace x3flow::page {

/// A scene's text, as a JSON string.
inline std::string stringOf(std::string_view text) {
  std::string json;
  appendJson(json, labelOf(text));
  return json;
}

/// Without its directory.
inline std::string shortly(Location location) {
  location.file.erase(0, location.file.rfind('/') + 1);
  return stringOf(toString(location));
}

/// `write` gives the JSON of one item.
template <class Items, class Write>
std::string arrayOf(const Items& items, const Write& write) {
  std::string json = "[";
  for (const auto& item : items) json.append(json.size() > 1 ? "," : "").append(write(item));
  return json + ']';
}

/// An index, or null for `none`.
inline std::string indexOrNull(std::uint32_t index) { return index == none ? "null" : std::to_string(index); }

/// An array in which equal items are written once.
class Table {
 public:
  /// Returns its index.
  std::uint32_t add(std::string item) {
    const auto [entry, isNew] = indices_.try_emplace(std::move(item), items_.size());
    if (isNew) items_.push_back(entry->first);
    return entry->second;
  }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] std::string json() const { return arrayOf(items_, std::identity()); }

 private:
  std::unordered_map<std::string, std::uint32_t> indices_;
  std::vector<std::string_view> items_;
};

/// What the page says that it has left out or thinned.
using Notes = std::vector<std::string>;

}  // namespace x3flow::page
