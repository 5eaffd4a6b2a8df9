#pragma once

#include "parsers/expander.hpp"

namespace x3flow {

/// Runs each node's NodeType::addHelpers. They get the ids that `history` says they had before.
void addHelperNodes(SceneGraph& graph, Library& library, InlineHistory& history);

}  // namespace x3flow
