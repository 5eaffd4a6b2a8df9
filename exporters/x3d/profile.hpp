// What differs between the versions of X3D, and what a file must declare that it uses.
#pragma once

#include "exporters/x3d/outline.hpp"

namespace x3flow::x3d {

/// Raises the outline's heading to cover its own nodes, and those that its Inlines bring into `graph`.
void settleProfile(Outline& outline, const SceneGraph& graph);

/// The name of a standard node's field, in a file of that version.
std::string_view nameInVersion(const NodeType& type, std::string_view field, int version);

}  // namespace x3flow::x3d
