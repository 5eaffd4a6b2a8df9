#include "analysis/testing/script_guard.hpp"

#include "analysis/wiring.hpp"

namespace x3flow {

bool ScriptGuard::isGuarded(const SceneGraph& graph, FieldRef field) const {
  if (!isScript(graph.typeOf(field.node)) || !receives(graph.info(field).access)) return false;
  NodeId node = field.node;
  while (node != NodeId::null && !stubs_.contains(node)) node = graph.ownerOf(node);
  return node == NodeId::null;
}

std::vector<FieldRef> ScriptGuard::reached(const Run& run) {
  if (stubsAll_) return {};
  const SceneGraph& graph = run.graph();
  if (program_ != run.scene.program()) {
    program_ = run.scene.program();
    inputs_.clear();
    for (const Wire& wire : graph.wires()) {
      if (isGuarded(graph, wire.to))
        inputs_.emplace_back(program_->outletAt(program_->senderOf(wire.from).value()).slot, wire.to);
    }
  }
  std::vector<FieldRef> found;
  const auto reach = [&](FieldRef field) {
    if (isGuarded(graph, field) && stubs_.insert(field.node).second) found.push_back(field);
  };
  for (const Run::Delivery& delivery : run.deliveries()) {
    for (const Inlet::Receiver& receiver : delivery.inlet->receivers) reach(receiver.field);
  }
  const CascadeState& state = run.cascade.state();
  for (const auto& [slot, field] : inputs_) {
    if (state.sentAt[slot] == state.stamp) reach(field);
  }
  return found;
}

std::string ScriptGuard::stubFor(const SceneGraph& graph, NodeId script) const {
  while (indexOf(script) >= loadedNodes_) script = graph.ownerOf(script);
  return stubNameOf(graph, script);
}

}  // namespace x3flow
