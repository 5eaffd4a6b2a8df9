#include "engine/hierarchy.hpp"

namespace x3flow {

void appendChildren(const Fields& fields, NodeId node, std::vector<NodeId>& children) {
  const SceneGraph& graph = fields.graph();
  const NodeType& type = graph.typeOf(node);
  const auto appendField = [&](FieldIndex field) {
    const FieldInfo& info = type.fields[field];
    if (scalarOf(info.type) != Scalar::Node || info.isReference || !isAuthored(info.access)) return;
    const Value value = fields.read(fields.tap({node, field}));
    children.insert(children.end(), value.view<NodeId>().begin(), value.view<NodeId>().end());
  };
  for (const FieldValue& written : graph.valuesOf(node)) appendField(written.field);
  for (std::size_t field = 0; field < type.fields.size(); ++field) {
    const FieldRef ref{node, static_cast<FieldIndex>(field)};
    if (scalarOf(type.fields[field].type) == Scalar::Node && graph.written(ref) == nullptr)
      appendField(ref.field);
  }
  if (graph[node].contents == none) return;
  if (type.isPlaceholder) {
    children.push_back(graph.resolve(node));
    return;
  }
  // Only the first node of a PROTO's body is in the hierarchy (4.4.4).
  const List<NodeId> roots = graph.scopes[graph[node].contents].roots;
  const List<NodeId> shown = type.isPrototype ? roots.first(std::min<std::size_t>(roots.size(), 1)) : roots;
  children.insert(children.end(), shown.begin(), shown.end());
}

}  // namespace x3flow
