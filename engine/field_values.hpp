// Finds a field's value among those of one node. A PROTO or a Script may have thousands.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

namespace x3flow {

/// More than a standard node has, so that those keep the order of the file, which is that of their children.
inline constexpr std::size_t mostUnsortedValues = 128;

inline void sortIfMany(std::span<FieldValue> values) {
  if (values.size() <= mostUnsortedValues) return;
  std::stable_sort(values.begin(), values.end(),
                   [](const FieldValue& a, const FieldValue& b) { return a.field < b.field; });
}

/// The first for the field, or null. They must have been through sortIfMany().
inline const FieldValue* findValue(List<FieldValue> values, FieldIndex field) {
  const auto found = values.size() <= mostUnsortedValues
                         ? std::find_if(values.begin(), values.end(),
                                        [&](const FieldValue& it) { return it.field == field; })
                         : std::partition_point(values.begin(), values.end(),
                                                [&](const FieldValue& it) { return it.field < field; });
  return found != values.end() && found->field == field ? &*found : nullptr;
}

/// For values that are still being gathered, from `first` to the end of a vector. It serves one node after
/// another without being cleared, since it checks what it finds.
class ValueIndex {
 public:
  /// Counts from `first`.
  [[nodiscard]] std::optional<std::size_t> find(const std::vector<FieldValue>& values, std::size_t first,
                                                FieldIndex field) const {
    if (field >= positions_.size()) return std::nullopt;
    const std::size_t at = first + positions_[field];
    return at < values.size() && values[at].field == field ? std::optional(at - first) : std::nullopt;
  }

  /// For a field that has no value yet.
  void add(std::vector<FieldValue>& values, std::size_t first, FieldValue&& value) {
    if (value.field >= positions_.size()) [[unlikely]]
      positions_.resize(value.field + std::size_t{1});
    positions_[value.field] = static_cast<FieldIndex>(values.size() - first);
    values.push_back(std::move(value));
  }
  void set(std::vector<FieldValue>& values, std::size_t first, FieldValue&& value) {
    const std::optional<std::size_t> earlier = find(values, first, value.field);
    if (!earlier) return add(values, first, std::move(value));
    values[first + *earlier] = std::move(value);
  }

 private:
  /// By field.
  std::vector<FieldIndex> positions_;
};

}  // namespace x3flow
