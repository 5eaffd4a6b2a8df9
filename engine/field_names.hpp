// Finds fields by the names that users write: `Node.field`, `Outer/Inner.field` and patterns with `*`.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

namespace x3flow {

/// Null if no node has that path.
NodeId findNode(const SceneGraph& graph, std::string_view path);

/// Those that match a path with `*`. Throws Error if there is none.
std::vector<NodeId> matchNodes(const SceneGraph& graph, std::string_view pattern);

/// Throws Error, with the nearest valid name.
FieldRef findField(const SceneGraph& graph, std::string_view name);
FieldRef findField(const SceneGraph& graph, NodeId node, std::string_view field);

/// The readable fields that match, in the order of the file. A pattern without a dot means all fields of
/// those nodes, and `*` takes a derived value only after `@`. Throws Error if there is none.
std::vector<FieldRef> matchFields(const SceneGraph& graph, std::string_view pattern);

/// The readable fields at either end of the ROUTEs of the scene's own file, each once.
std::vector<FieldRef> routedFields(const SceneGraph& graph);

}  // namespace x3flow
