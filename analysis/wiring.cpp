#include "analysis/wiring.hpp"

#include "engine/spelling.hpp"

namespace x3flow {
namespace {

List<Wire> between(List<Wire> wires, FieldRef Wire::*end, std::uint64_t firstKey, std::uint64_t lastKey) {
  const auto first = std::partition_point(wires.begin(), wires.end(),
                                          [&](const Wire& it) { return (it.*end).key() < firstKey; });
  return {first, std::partition_point(first, wires.end(),
                                      [&](const Wire& it) { return (it.*end).key() <= lastKey; })};
}

constexpr FieldIndex lastField = std::numeric_limits<FieldIndex>::max();

}  // namespace

bool isObservable(const SceneGraph& graph, FieldRef field) {
  const FieldInfo& info = graph.info(field);
  return info.access != Access::inputOnly ||
         (info.port == noPort && info.edit == nullptr && graph.forwardsOf(field).empty());
}

std::vector<FieldRef> observedFields(const SceneGraph& graph) {
  std::vector<FieldRef> fields;
  for (const Wire& wire : graph.wires()) {
    const NodeType& target = graph.typeOf(wire.to.node);
    // Helpers are no part of what the author wrote.
    const bool isImplied = graph.routes[wire.position].kind == Route::Kind::implied;
    if (!isImplied) fields.push_back(wire.from);
    if (isImplied && graph.info(wire.to).port != noPort) continue;
    if (isObservable(graph, wire.to)) {
      fields.push_back(wire.to);
    } else if (target.behaviour != nullptr && target.behaviour->reactsAsOne) {
      fields.push_back({wire.to.node, target.indexOf("isBound")});
    }
  }
  for (std::uint32_t index = 0; index < graph.nodes.size(); ++index) {
    const NodeType& type = *graph.nodes[index].type;
    if (isStandard(type, "FrameAnimation") && !graph.isUnloaded(NodeId{index}))
      fields.push_back({NodeId{index}, type.indexOf("frame_changed")});
  }
  std::sort(fields.begin(), fields.end(), [](FieldRef a, FieldRef b) { return a.key() < b.key(); });
  fields.erase(std::unique(fields.begin(), fields.end()), fields.end());
  return fields;
}

std::vector<const Forward*> forwardsBetween(const SceneGraph& graph, FieldRef outer, FieldRef inner) {
  for (const Forward& next : graph.forwardsOf(outer)) {
    std::vector<const Forward*> way = forwardsBetween(graph, next.to, inner);
    if (way.empty() && (!graph.forwardsOf(next.to).empty() || graph.targetOf(next.to) != inner)) continue;
    way.push_back(&next);
    return way;
  }
  return {};
}

std::uint32_t cycleOf(const Program& program, FieldRef field) {
  const std::optional<Address> address = program.addressOf(field);
  return address && program.batches[program.batchOf(*address)].isCycle ? program.batchOf(*address) : none;
}

std::string stubNameOf(const SceneGraph& graph, NodeId script) {
  NodeId named = script;
  for (NodeId node = script; node != NodeId::null; node = graph.ownerOf(node)) {
    if (graph.nameOf(node).empty()) named = graph.ownerOf(node);
  }
  return named == NodeId::null ? "*" : graph.pathOf(named);
}

Wiring::Wiring(const Program& compiled)
    : program(compiled), graph(compiled.graph), byTarget_(graph.wires()), bySource_(byTarget_) {
  std::stable_sort(byTarget_.begin(), byTarget_.end(),
                   [](const Wire& a, const Wire& b) { return a.to.key() < b.to.key(); });
  std::stable_sort(bySource_.begin(), bySource_.end(),
                   [](const Wire& a, const Wire& b) { return a.from.key() < b.from.key(); });
  // Searching very many strays for each field would take quadratic time.
  constexpr std::size_t mostStrays = 100;
  std::vector<FieldRef> receivers;
  for (const RejectedRoute& route : graph.rejectedRoutes) {
    if (route.to == NodeId::null) {
      if (strays_.count(route.scope) < mostStrays) strays_.emplace(route.scope, &route);
      continue;
    }
    receivers.clear();
    const std::optional<FieldIndex> field = graph.typeOf(route.to).findAny(route.toField);
    if (field) graph.collectReceivers({route.to, *field}, receivers);
    rejected_.emplace(route.to, &route);
    for (const FieldRef inner : receivers) {
      if (inner.node != route.to) rejected_.emplace(inner.node, &route);
    }
  }
}

List<Wire> Wiring::into(FieldRef field) const {
  return between(byTarget_, &Wire::to, field.key(), field.key());
}
List<Wire> Wiring::outOf(FieldRef field) const {
  return between(bySource_, &Wire::from, field.key(), field.key());
}
List<Wire> Wiring::into(NodeId node) const {
  return between(byTarget_, &Wire::to, FieldRef{node}.key(), FieldRef{node, lastField}.key());
}
List<Wire> Wiring::outOf(NodeId node) const {
  return between(bySource_, &Wire::from, FieldRef{node}.key(), FieldRef{node, lastField}.key());
}

std::vector<const RejectedRoute*> Wiring::rejectedFor(FieldRef field) const {
  const NodeType& type = graph.typeOf(field.node);
  const auto mayMean = [&](const RejectedRoute& route) {
    const std::optional<FieldIndex> named = type.findAny(route.toField);
    return !named || named == field.field || type.behaviour != nullptr;
  };
  std::vector<const RejectedRoute*> found;
  for (auto [route, end] = rejected_.equal_range(field.node); route != end; ++route) {
    if (mayMean(*route->second)) found.push_back(route->second);
  }
  for (auto [route, end] = strays_.equal_range(graph[field.node].scope); route != end; ++route) {
    Spelling spelling(route->second->toName);
    spelling.consider(graph.nameOf(field.node));
    if (type.findAny(route->second->toField) == field.field && !spelling.hint().empty())
      found.push_back(route->second);
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<FieldRef> Wiring::triggersOf(NodeId node) const {
  const NodeType& type = graph.typeOf(node);
  std::vector<FieldRef> inputs;
  std::vector<FieldRef> stored;
  for (const std::optional<FieldIndex> field : type.portFields) {
    if (!field) continue;
    const FieldInfo& info = type.fields[*field];
    const bool isPace = isTimer(type) && info.type != FieldType::SFBool && !info.name.ends_with("Time");
    if (info.access == Access::inputOnly) inputs.push_back({node, *field});
    if (info.access == Access::inputOutput && !isPace) stored.push_back({node, *field});
  }
  return inputs.empty() ? stored : inputs;
}

bool Wiring::actsByItself(NodeId node) const {
  const Behaviour* behaviour = graph.typeOf(node).behaviour;
  return behaviour != nullptr && (behaviour->actsByItself || graph.typeOf(node).hostBehaviour);
}

std::uint64_t Wiring::rankOf(const Program& program, FieldRef field) {
  const std::optional<Address> sender = program.senderOf(field);
  if (!sender)
    return program.graph.info(field).derivation != nullptr ? std::numeric_limits<std::uint64_t>::max() : 0;
  const std::uint64_t batch = program.batchOf(*sender);
  return 2 * batch + (program.addressOf(field) ? 0 : 1);
}

std::string Wiring::describe(NodeId node) const {
  const std::string path = graph.pathOf(node);
  return path.ends_with('>') && graph[node].scope == 0 ? "this " + graph.typeOf(node).name
                                                       : graph.typeOf(node).name + ' ' + path;
}

}  // namespace x3flow
