#pragma once

#include "engine/scene_graph.hpp"

namespace x3flow {

/// Warns of what only the whole scene shows, for the nodes from `firstNode` on: values that do not fit
/// together, and ROUTEs from nodes that will never send.
void checkScene(SceneGraph& graph, std::uint32_t firstNode);

}  // namespace x3flow
