#include "nodes/helpers.hpp"

namespace x3flow {

void Helpers::open(std::uint32_t firstNode, std::size_t count) {
  const auto names = std::make_shared<Names>();
  names->ofNode.resize(count);
  next_ = firstNode;
  scope_ = static_cast<std::uint32_t>(graph.scopes.size());
  graph.scopes.push_back({node, firstNode, graph.scopes[graph[node].scope].version, names});
  graph.nodes.resize(std::max(graph.nodes.size(), firstNode + count));
}

NodeId Helpers::add(const NodeType& type, const Values& values) {
  const NodeId helper{next_++};
  graph.nodes[indexOf(helper)] = {.type = &type, .place = graph[node].place, .scope = scope_};
  give(helper, values);
  return helper;
}

void Helpers::give(NodeId other, const Values& values) {
  // A node's values lie together, and the first for a field counts.
  const List<FieldValue> old = graph.valuesOf(other);
  const std::vector<FieldValue> kept(old.begin(), old.end());
  Node& changed = graph.nodes[indexOf(other)];
  changed.firstValue = static_cast<std::uint32_t>(graph.values.size());
  changed.valueCount += static_cast<std::uint32_t>(values.size());
  for (const auto& [name, value] : values)
    graph.values.push_back({changed.type->indexOf(name), changed.place, value});
  graph.values.insert(graph.values.end(), kept.begin(), kept.end());
  graph.sortValues(other);
}

void Helpers::route(NodeId from, std::string_view output, NodeId to, std::string_view input) {
  graph.routes.push_back({{from, graph.typeOf(from).indexOf(output)},
                          {to, graph.typeOf(to).indexOf(input)},
                          graph[node].place,
                          scope_,
                          Route::Kind::implied});
}

}  // namespace x3flow
