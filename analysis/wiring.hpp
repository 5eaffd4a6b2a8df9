// A scene's routes, to be followed in either direction.
#pragma once

#include <x3flow/detail/program.hpp>

namespace x3flow {

class Wiring {
 public:
  explicit Wiring(const Program& compiled);

  /// By field, and then in the order of delivery.
  [[nodiscard]] List<Wire> all() const { return byTarget_; }
  [[nodiscard]] List<Wire> into(FieldRef field) const;
  [[nodiscard]] List<Wire> into(NodeId node) const;
  [[nodiscard]] List<Wire> outOf(FieldRef field) const;
  [[nodiscard]] List<Wire> outOf(NodeId node) const;
  [[nodiscard]] const Route& routeOf(const Wire& wire) const { return graph.routes[wire.position]; }
  /// The rejected ROUTEs that were probably meant for this field.
  [[nodiscard]] std::vector<const RejectedRoute*> rejectedFor(FieldRef field) const;

  /// The inputs that make a node's behaviour send, as set_fraction does and `key` does not.
  [[nodiscard]] std::vector<FieldRef> triggersOf(NodeId node) const;
  /// Whether a node can send without an event, as timers, followers and bindables can.
  [[nodiscard]] bool actsByItself(NodeId node) const;
  /// Events go from lower ranks to higher ones, or stay in a cycle.
  [[nodiscard]] static std::uint64_t rankOf(const Program& program, FieldRef field);

  /// "TimeSensor Clock"
  [[nodiscard]] std::string describe(NodeId node) const;
  [[nodiscard]] Location lineOf(NodeId node) const { return graph.sources.lineOf(graph[node].place); }

  const Program& program;
  const SceneGraph& graph;

 private:
  std::vector<Wire> byTarget_, bySource_;
  /// By their target, or by their scope where that was not found.
  std::unordered_multimap<NodeId, const RejectedRoute*> rejected_;
  std::unordered_multimap<std::uint32_t, const RejectedRoute*> strays_;
};

/// Whether its events can be watched: it is readable, or an input that no behaviour or IS takes.
bool isObservable(const SceneGraph& graph, FieldRef field);
/// What shows a scene's behaviour, in the order of its nodes: the ends of its ROUTEs and IS, isBound for
/// set_bind, and the frame of each FrameAnimation.
std::vector<FieldRef> observedFields(const SceneGraph& graph);

/// The IS statements that carry events from `outer` to `inner`, innermost first.
std::vector<const Forward*> forwardsBetween(const SceneGraph& graph, FieldRef outer, FieldRef inner);

/// `none` outside any cycle.
std::uint32_t cycleOf(const Program& program, FieldRef field);

/// The name to stub a Script by, which for one without a name is that of what holds it.
std::string stubNameOf(const SceneGraph& graph, NodeId script);

/// One that nothing runs in place of.
inline bool isScript(const NodeType& type) { return isStandard(type, "Script") && type.behaviour == nullptr; }
inline bool isTimer(const NodeType& type) {
  return type.behaviour != nullptr && !type.hostBehaviour && type.find("startTime") && type.find("loop");
}

}  // namespace x3flow
