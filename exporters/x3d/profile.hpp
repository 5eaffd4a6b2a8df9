// What differs between the versions of X3D, and what a file must declare that it uses.
#pragma once

#include "exporters/x3d/outline.hpp"

#include <unordered_set>

namespace x3flow::x3d {

using TypeNames = std::unordered_set<std::string_view>;

/// Those of the nodes that come from other files than the scene's own.
TypeNames inlinedTypes(const SceneGraph& graph);

/// Raises the outline's heading to cover its own nodes, and the types that its Inlines use (9.4.2).
void settleProfile(Outline& outline, TypeNames used);

/// The name of a standard node's field, in a file of that version.
std::string_view nameInVersion(const NodeType& type, std::string_view field, int version);

}  // namespace x3flow::x3d
