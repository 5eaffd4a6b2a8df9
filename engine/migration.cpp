#include "engine/migration.hpp"

namespace x3flow {
namespace {

void migrateNode(const Cascade& oldCascade, Cascade& cascade, NodeId node) {
  const Program::NodeEntry& was = oldCascade.program().nodes[indexOf(node)];
  const Program::NodeEntry& is = cascade.program().nodes[indexOf(node)];
  if (was.family == none || is.family == none) return;
  const CascadeState& oldState = oldCascade.state();
  const Family& family = cascade.program().families[is.family];
  for (std::size_t port = 0; port < family.columns.size(); ++port) {
    const Column& column = family.columns[port];
    const Cell from = oldCascade.program().families[was.family].columns[port].at(was.lane).cell;
    if (column.stride == 0 || !oldState.store.mayHaveChanged(from, column.type)) continue;
    cascade.store().copy(column.at(is.lane).cell, oldState.store, from, column.type);
  }
  const bool asOne = family.behaviour->reactsAsOne;
  cascade.state().kernels[is.family].adopt(oldState.kernels[was.family], asOne ? 0 : was.lane,
                                           asOne ? 0 : is.lane);
  // A needless wake does nothing, and a node that was waiting for a time asks for it again.
  const std::uint32_t vertex = family.lanes[is.lane].vertex;
  cascade.keepAwake(vertex / blockLanes, laneBit(vertex));
}

}  // namespace

void migrate(const Cascade& oldCascade, const Fields& oldFields, Cascade& cascade, Fields& fields) {
  const CascadeState& oldState = oldCascade.state();
  CascadeState& state = cascade.state();
  state.stamp = 1;
  state.frames = oldState.frames;
  state.now = oldState.now;
  state.origin = oldState.origin;
  for (const FieldRef field : oldCascade.overflows()) cascade.reportOverflow(field);

  const Program& old = oldCascade.program();
  const std::vector<bool> startsAfresh = old.graph.contentsOf(oldState.reloads);
  for (std::uint32_t node = 0; node < old.graph.nodes.size(); ++node) {
    if (startsAfresh[node]) continue;
    migrateNode(oldCascade, cascade, NodeId{node});
    for (std::uint32_t i = old.nodes[node].firstPassing; i < old.nodes[node + 1].firstPassing; ++i) {
      fields.adopt(oldFields, {NodeId{node}, old.passing[i].field});
    }
  }
  for (const auto& [key, spot] : oldFields.privateSpots()) {
    const FieldRef field = FieldRef::ofKey(key);
    if (oldState.sentAt[spot.slot] != 0 && !startsAfresh[indexOf(field.node)]) fields.adopt(oldFields, field);
  }
}

}  // namespace x3flow
