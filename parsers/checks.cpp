#include "parsers/checks.hpp"

#include <fmt/format.h>

#include <set>

namespace x3flow {
namespace {

/// Only the host can make it send.
bool isSilent(const SceneGraph& graph, FieldRef ref) {
  const NodeType& type = graph.typeOf(ref.node);
  if (type.isPrototype && graph[ref.node].contents != none) return false;
  const FieldInfo& field = graph.info(ref);
  return field.isSilent() ||
         (isStandard(type, "Script") && field.access == Access::inputOutput && type.behaviour == nullptr);
}

void warnOfSilentNodes(SceneGraph& graph) {
  std::unordered_map<std::uint64_t, std::size_t> driven;
  for (const Route& route : graph.routes) {
    const bool mayMatter = graph.typeOf(route.from.node).isPrototype || isSilent(graph, route.from);
    if (route.kind == Route::Kind::written && mayMatter) ++driven[route.from.key()];
  }
  // An instance's IS routes come before those of the instances within it.
  for (const Route& route : graph.routes) {
    if (!route.isMadeByIs()) continue;
    const bool isShare = route.kind == Route::Kind::share;
    const auto outer = driven.find((isShare ? route.from : route.to).key());
    if (outer == driven.end()) continue;
    const std::size_t count = outer->second;
    driven[(isShare ? route.to : route.from).key()] += count;
  }

  std::map<NodeId, std::pair<std::size_t, std::set<std::string_view>>> silent;
  for (const auto& [key, count] : driven) {
    const FieldRef output = FieldRef::ofKey(key);
    if (!isSilent(graph, output)) continue;
    silent[output.node].first += count;
    silent[output.node].second.insert(graph.info(output).name);
  }
  for (const auto& [node, found] : silent) {
    const auto& [count, outputs] = found;
    const NodeType& type = graph.typeOf(node);
    const std::string_view name = graph.nameOf(node);
    graph.sources.warn(
        Problem::noBehaviour, graph[node].place,
        fmt::format("{}{}{} {}, so the {} routed from it will not move unless events play its {}", type.name,
                    name.empty() ? "" : " ", name,
                    isStandard(type, "Script") ? "is not executed" : "sends nothing by itself",
                    count == 1 ? "1 field" : fmt::format("{} fields", count), fmt::join(outputs, ", ")));
  }
}

}  // namespace

void checkScene(SceneGraph& graph) {
  RouteEnds routeEnds(graph);
  for (std::uint32_t index = 0; index < graph.nodes.size(); ++index) {
    NodeCheck node{graph, routeEnds, NodeId{index}};
    const auto check = graph.nodes[index].type->check;
    if (check != nullptr && !graph.isUnloaded(node.node)) check(node);
  }
  warnOfSilentNodes(graph);
}

}  // namespace x3flow
