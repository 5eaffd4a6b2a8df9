// Follows events along connections and through the nodes between them.
#include "exporters/graph/connections.hpp"

#include <unordered_set>

namespace x3flow {
namespace {

/// A FieldRef::key. The inside of a node counts as one more field, so that its inputs and outputs need not be
/// paired.
using Key = std::uint64_t;
constexpr FieldIndex inside = std::numeric_limits<FieldIndex>::max();

class Flow {
 public:
  Flow(const SceneGraph& graph, Direction direction) : graph_(graph), direction_(direction) {}

  void join(Key from, Key to) {
    direction_ == Direction::downstream ? next_.emplace(from, to) : next_.emplace(to, from);
  }

  Key insideOf(NodeId node) {
    // Binding one node unbinds another.
    const Behaviour* behaviour = graph_.typeOf(node).behaviour;
    if (behaviour != nullptr && behaviour->reactsAsOne) node = stacks_.emplace(behaviour, node).first->second;
    return FieldRef{node, inside}.key();
  }

  void add(FieldRef field) {
    if (!added_.insert(field.key()).second) return;
    const NodeType& type = graph_.typeOf(field.node);
    const FieldInfo& info = graph_.info(field);
    if (info.edit != nullptr) return join(field.key(), graph_.targetOf(field).key());
    // An instance's events go by IS.
    if (type.isPrototype && type.behaviour == nullptr && graph_[field.node].contents != none) return;
    if (receives(info.access) && (info.port != noPort || type.behaviour == nullptr))
      join(field.key(), insideOf(field.node));
    if (isSentByNode(type, info)) join(insideOf(field.node), field.key());
  }

  [[nodiscard]] std::unordered_set<Key> from(List<FieldRef> fields) const {
    std::unordered_set<Key> reached;
    std::vector<Key> pending;
    for (const FieldRef field : fields) pending.push_back(field.key());
    while (!pending.empty()) {
      const Key key = pending.back();
      pending.pop_back();
      if (!reached.insert(key).second) continue;
      for (auto [next, end] = next_.equal_range(key); next != end; ++next) pending.push_back(next->second);
    }
    return reached;
  }

 private:
  /// Rather than only passed on, as an interpolator's `key` is.
  static bool isSentByNode(const NodeType& type, const FieldInfo& info) {
    if (info.access != Access::inputOutput) return info.access == Access::outputOnly;
    if (info.port == noPort) return isScript(type) || info.isSensed;
    const auto& ports = type.behaviour->ports;
    return ports[info.port].options.spontaneous ||
           std::none_of(ports.begin(), ports.end(),
                        [](const PortInfo& it) { return it.access == Access::outputOnly; });
  }

  const SceneGraph& graph_;
  Direction direction_;
  std::unordered_multimap<Key, Key> next_;
  std::unordered_set<Key> added_;
  std::unordered_map<const Behaviour*, NodeId> stacks_;
};

/// The field that a rejected ROUTE leaves, if that one can send.
std::optional<FieldRef> outputOf(const SceneGraph& graph, const RejectedRoute& route) {
  if (route.from == NodeId::null) return std::nullopt;
  const std::optional<FieldIndex> field = graph.typeOf(route.from).findOutput(route.fromField);
  return field ? std::optional(FieldRef{route.from, *field}) : std::nullopt;
}

using RejectedRoutes = std::unordered_set<const RejectedRoute*>;

RejectedRoutes rejectedInto(const Wiring& wiring, const std::unordered_set<Key>& reached) {
  RejectedRoutes routes;
  const auto add = [&](FieldRef field) {
    for (const RejectedRoute* route : wiring.rejectedFor(field)) routes.insert(route);
  };
  for (const Key key : reached) {
    const FieldRef field = FieldRef::ofKey(key);
    if (field.field != inside) {
      add(field);
    } else if (const NodeType& type = wiring.graph.typeOf(field.node);
               type.behaviour != nullptr || isScript(type)) {
      for (std::size_t index = 0; index < type.fields.size(); ++index)
        add({field.node, static_cast<FieldIndex>(index)});
    }
  }
  return routes;
}

RejectedRoutes rejectedOutOf(const SceneGraph& graph, const std::unordered_set<Key>& reached) {
  std::unordered_set<NodeId> nodes;
  for (const Key key : reached) nodes.insert(FieldRef::ofKey(key).node);
  RejectedRoutes routes;
  for (const RejectedRoute& route : graph.rejectedRoutes) {
    const std::optional<FieldRef> output = outputOf(graph, route);
    if (output ? reached.contains(output->key()) : nodes.contains(route.from)) routes.insert(&route);
  }
  return routes;
}

}  // namespace

std::vector<bool> reach(const Wiring& wiring, List<Connection> connections, List<FieldRef> fields,
                        Direction direction) {
  if (fields.empty()) return std::vector<bool>(connections.size());
  Flow flow(wiring.graph, direction);
  for (const FieldRef field : fields) flow.add(field);
  for (const Connection& connection : connections) {
    if (connection.rejected == nullptr) {
      flow.add(connection.from);
      flow.add(connection.to);
      flow.join(connection.from.key(), connection.to.key());
    } else if (const std::optional<FieldRef> output = outputOf(wiring.graph, *connection.rejected)) {
      flow.add(*output);
    }
  }
  const std::unordered_set<Key> reached = flow.from(fields);
  const bool isUpstream = direction == Direction::upstream;
  const RejectedRoutes rejected =
      isUpstream ? rejectedInto(wiring, reached) : rejectedOutOf(wiring.graph, reached);

  std::vector<bool> isReached;
  for (const Connection& connection : connections) {
    isReached.push_back(connection.rejected != nullptr
                            ? rejected.contains(connection.rejected)
                            : reached.contains((isUpstream ? connection.to : connection.from).key()));
  }
  return isReached;
}

}  // namespace x3flow
