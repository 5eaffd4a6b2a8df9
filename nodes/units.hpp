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

/// Converts each value by the units of the file that wrote it.
void convertUnits(SceneGraph& graph, const std::vector<Units>& unitsByFile);

}  // namespace x3flow
