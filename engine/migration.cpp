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
    const Cell to = column.at(is.lane).cell;
    cascade.store().copy(to, oldState.store, from, column.type);
    if (scalarOf(column.type) == Scalar::Node)
      cascade.store().write(to, cascade.program().graph.withoutRemoved(cascade.store().referent(to)));
  }
  const bool asOne = family.behaviour->reactsAsOne;
  cascade.state().kernels[is.family].adopt(oldState.kernels[was.family], asOne ? 0 : was.lane,
                                           asOne ? 0 : is.lane);
  const std::uint32_t vertex = family.lanes[is.lane].vertex;
  const std::uint32_t oldVertex = oldCascade.program().families[was.family].lanes[was.lane].vertex;
  cascade.state().alarms.replace(vertex, oldState.alarms.timeOf(oldVertex));
  // The built-in nodes look at the new scene, as a LoadSensor must. The host's react only when they have
  // asked to.
  const bool wasAwake = (oldState.awake[oldVertex / blockLanes] & laneBit(oldVertex)) != 0;
  if (wasAwake || !cascade.program().graph.typeOf(node).hostBehaviour) {
    cascade.keepAwake(vertex / blockLanes, laneBit(vertex));
  } else {
    cascade.state().awake[vertex / blockLanes] &= static_cast<LaneMask>(~laneBit(vertex));
  }
}

/// So that its aliases go on reading its cell.
void markAsSent(const Cascade& oldCascade, Cascade& cascade, Address sender) {
  const Program& program = cascade.program();
  const std::optional<Address> was = oldCascade.program().addressOf(program.fieldAt(sender));
  if (!was || oldCascade.state().sentAt[oldCascade.program().outletAt(*was).slot] == 0) return;
  const Spot outlet = program.outletAt(sender);
  cascade.state().sentAt[outlet.slot] = cascade.state().sentAt[program.spotAt(sender).slot] = 1;
  if (outlet.cell == program.spotAt(sender).cell) return;
  cascade.store().copy(outlet.cell, oldCascade.state().store, oldCascade.program().outletAt(*was).cell,
                       program.graph.info(program.fieldAt(sender)).type);
}

}  // namespace

void migrate(const Run& old, Run& run, List<Reload> reloaded) {
  const CascadeState& oldState = old.cascade.state();
  CascadeState& state = run.cascade.state();
  // What was routed is older than what adopt() writes.
  state.stamp = 2;
  state.frames = oldState.frames;
  state.now = oldState.now;
  state.origin = oldState.origin;
  for (const FieldRef field : old.cascade.overflows()) run.cascade.reportOverflow(field);

  const Program& program = run.cascade.program();
  const std::vector<bool> startsAfresh = old.graph().contentsOf(reloaded);
  const auto goesOn = [&](NodeId node) {
    return indexOf(node) < startsAfresh.size() && !startsAfresh[indexOf(node)] &&
           !program.graph.isRemoved(node);
  };
  for (std::uint32_t node = 0; node < startsAfresh.size(); ++node) {
    if (goesOn(NodeId{node})) migrateNode(old.cascade, run.cascade, NodeId{node});
  }
  program.forEachSender([&](Address sender) {
    if (goesOn(program.fieldAt(sender).node)) markAsSent(old.cascade, run.cascade, sender);
  });

  // Aliases come last, since they read the others.
  for (const bool aliases : {false, true}) {
    for (std::uint32_t node = 0; node < program.graph.nodes.size(); ++node) {
      for (const PassingField& field : program.passingFieldsOf(NodeId{node})) {
        if (field.isAlias == aliases)
          run.fields.adopt(goesOn(NodeId{node}) ? &old.fields : nullptr, {NodeId{node}, field.field});
      }
    }
  }
  const auto keepUnrouted = [&](FieldRef field) {
    if (goesOn(field.node) && !program.senderOf(field) &&
        program.graph.info(field).access != Access::inputOnly)
      run.fields.adopt(&old.fields, field);
  };
  for (std::uint32_t node = 0; node < startsAfresh.size(); ++node) {
    for (const PassingField& field : old.cascade.program().passingFieldsOf(NodeId{node}))
      keepUnrouted({NodeId{node}, field.field});
  }
  for (const auto& [key, spot] : old.fields.privateSpots()) keepUnrouted(FieldRef::ofKey(key));
}

}  // namespace x3flow
