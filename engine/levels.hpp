// Orders a directed graph that may have cycles.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace x3flow {

struct Level {
  /// Greater than the depth of every vertex that leads here from outside the component.
  std::uint32_t depth = 0;
  /// Vertices that can reach each other share a component.
  std::uint32_t component = 0;
  bool inCycle = false;
};

using Arc = std::pair<std::uint32_t, std::uint32_t>;

std::vector<Level> levelsOf(std::size_t vertexCount, const std::vector<Arc>& arcs);

}  // namespace x3flow
