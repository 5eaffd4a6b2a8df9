#pragma once

#include <x3flow/detail/scene_graph.hpp>

namespace x3flow {

/// Warns of what only the whole scene shows: values that do not fit together, and ROUTEs from nodes that will
/// never send.
void checkScene(SceneGraph& graph);

}  // namespace x3flow
