// UNIT (4.3.6): which fields are lengths, angles, masses and forces.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

namespace x3flow {

/// What one file's numbers are multiplied by to give radians, metres, kilograms and newtons.
struct Units {
  /// Null for a word that is no category.
  double* factorOf(std::string_view category);
  bool operator==(const Units&) const = default;

  double angle = 1;
  double length = 1;
  double mass = 1;
  double force = 1;
};

/// Tells what the fields of one scene measure.
class Measures {
 public:
  explicit Measures(const SceneGraph& graph);
  /// What a file with these units would have to write, for the field to hold the value.
  [[nodiscard]] Value inUnits(FieldRef field, const Value& value, const Units& units) const;
  /// What a value that such a file wrote is multiplied by.
  [[nodiscard]] double factorOf(FieldRef field, const Value& value, const Units& units) const;

 private:
  /// An instance's field measures what the field that IS it does.
  [[nodiscard]] FieldRef innermost(FieldRef field) const;
  void findPureNumbers();

  const SceneGraph& graph_;
  std::unordered_map<std::uint64_t, FieldRef> inner_;
  /// A PositionInterpolator's values are lengths, unless it drives a scale or a direction.
  std::set<NodeId> pureNumbers_;
};

/// Converts each value by the units of the file that wrote it.
void convertUnits(SceneGraph& graph, const std::vector<Units>& unitsByFile);

}  // namespace x3flow
