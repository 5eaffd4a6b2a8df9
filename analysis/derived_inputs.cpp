#include "analysis/derived_inputs.hpp"

#include "engine/hierarchy.hpp"
#include "nodes/sensors/paths.hpp"

#include <unordered_set>

namespace x3flow {

std::vector<FieldRef> inputsOfDerived(const Fields& fields, FieldRef derived) {
  const SceneGraph& graph = fields.graph();
  std::vector<FieldRef> inputs;
  const auto add = [&](NodeId node, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (const auto field = graph.typeOf(node).find(name)) inputs.push_back({node, *field});
    }
  };
  const auto addPlacement = [&](NodeId node) {
    if (isPlaced(graph.typeOf(node)))
      add(node, {"translation", "rotation", "scale", "center", "scaleOrientation"});
  };
  if (!graph.info(derived).derivation->isPerNode) {
    const Paths paths(fields, {});
    for (NodeId node = graph.standsFor(derived.node); node != NodeId::null; node = paths.parentOf(node)) {
      addPlacement(node);
      add(node, {"@facing"});
    }
    return inputs;
  }
  std::unordered_set<NodeId> seen;
  walk(fields, {&derived.node, 1}, [&](NodeId node, NodeId /*parent*/) {
    if (!seen.insert(node).second) return false;
    if (isStandard(graph.typeOf(node), "HAnimJoint")) addPlacement(node);
    if (!graph.typeOf(node).isPrototype) add(node, {"weight", "point", "vector"});
    return true;
  });
  return inputs;
}

}  // namespace x3flow
