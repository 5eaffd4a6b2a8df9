// The scene graph as it stands in a running world, and as the file wrote it.
#pragma once

#include "engine/fields.hpp"

#include <unordered_set>

namespace x3flow {

/// Appends the nodes directly below `node`, in the order of the file. Lists of references are no path.
void appendChildren(const Fields& fields, NodeId node, std::vector<NodeId>& children);

/// Calls `enter(node, parent)` in the order of the file, and goes below a node only if that returns true.
/// `enter` must refuse a node that it has seen: paths can be exponentially many, or endless.
template <class Visitor>
void walk(const Fields& fields, List<NodeId> roots, Visitor&& enter) {
  std::vector<std::pair<NodeId, NodeId>> pending;
  std::vector<NodeId> children(roots.begin(), roots.end());
  for (NodeId parent = NodeId::null;;) {
    for (; !children.empty(); children.pop_back()) pending.emplace_back(children.back(), parent);
    if (pending.empty()) return;
    const auto [node, above] = pending.back();
    pending.pop_back();
    if (node != NodeId::null && enter(node, above)) appendChildren(fields, node, children);
    parent = node;
  }
}

/// Visits each node below `roots` once, as the file wrote them. A visitor may return false to go no deeper.
template <class Visitor>
void forEachWrittenBelow(const SceneGraph& graph, List<NodeId> roots, Visitor&& visit) {
  std::vector<NodeId> pending(roots.begin(), roots.end());
  std::unordered_set<NodeId> seen{NodeId::null};
  while (!pending.empty()) {
    const NodeId node = graph.standsFor(pending.back());
    pending.pop_back();
    if (!seen.insert(node).second) continue;
    if constexpr (std::is_void_v<decltype(visit(node))>) {
      visit(node);
    } else if (!visit(node)) {
      continue;
    }
    if (graph[node].contents != none && !graph.typeOf(node).isPlaceholder) {
      const std::vector<NodeId>& inlined = graph.scopes[graph[node].contents].roots;
      pending.insert(pending.end(), inlined.begin(), inlined.end());
    }
    for (const FieldValue& field : graph.valuesOf(node)) {
      if (scalarOf(field.value.type()) != Scalar::Node) continue;
      pending.insert(pending.end(), field.value.view<NodeId>().begin(), field.value.view<NodeId>().end());
    }
  }
}

}  // namespace x3flow
