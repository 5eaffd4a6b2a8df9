#include "engine/change_feed.hpp"

#include <numeric>

namespace x3flow {
namespace {

/// What a renderer may need: a node's state, and the outputs of grouping nodes, which say what they show.
bool isStored(const SceneGraph& graph, FieldRef ref) {
  const FieldInfo& info = graph.info(ref);
  return isAuthored(info.access) || (sends(info.access) && graph.typeOf(ref.node).find("bboxSize"));
}

std::shared_ptr<const ChangeFeed::Table> makeTable(const Program& program) {
  std::vector<std::pair<Slot, std::uint64_t>> entries;
  const auto add = [&](Address sender, FieldRef field) {
    if (isStored(program.graph, field)) entries.emplace_back(program.outletAt(sender).slot, field.key());
  };
  program.forEachSender([&](Address sender) { add(sender, program.fieldAt(sender)); });
  for (std::uint32_t node = 0; node < program.graph.nodes.size(); ++node) {
    for (const PassingField& field : program.passingFieldsOf(NodeId{node})) {
      if (field.isAlias) add(field.address, {NodeId{node}, field.field});
    }
  }
  std::sort(entries.begin(), entries.end());
  const auto table = std::make_shared<ChangeFeed::Table>();
  table->firstOfSlot.resize(program.slotCount + 1);
  table->lanes.resize(program.slotCount / blockLanes);
  for (const auto& [slot, key] : entries) {
    table->fields.push_back(FieldRef::ofKey(key));
    ++table->firstOfSlot[slot + 1];
    table->lanes[slot / blockLanes] |= laneBit(slot);
  }
  std::partial_sum(table->firstOfSlot.begin(), table->firstOfSlot.end(), table->firstOfSlot.begin());
  return table;
}

}  // namespace

bool ChangeFeed::prepare(const Run& run, std::uint64_t era) {
  if (era == era_) return true;
  const Program& program = run.cascade.program();
  const auto old = std::exchange(table_, program.cached<Table>({}, [&] { return makeTable(program); }));
  if (old && old != table_) {
    for (const FieldRef field : old->fields) known_.insert(field.key());
  }
  known_.insert(program.graph.sweptFields.begin(), program.graph.sweptFields.end());
  stamp_ = 0;
  return false;
}

void ChangeFeed::findWritten(const Run& run, bool isNextFrame, bool goesOn) {
  const Fields& fields = run.fields;
  const CascadeState& state = run.cascade.state();
  const bool isAll = !goesOn && era_ != 0;
  written_.clear();
  if (isNextFrame) {
    for (const Run::Delivery& delivery : run.deliveries()) {
      for (const Inlet::Receiver& receiver : delivery.inlet->receivers) {
        if (!receiver.address) written_.push_back(receiver.field.key());
      }
    }
  } else {
    for (const auto& [key, spot] : fields.privateSpots()) {
      if (state.sentAt[spot.slot] > stamp_) written_.push_back(key);
    }
    if (isAll) written_.insert(written_.end(), known_.begin(), known_.end());
  }
  std::sort(written_.begin(), written_.end());
  written_.erase(std::unique(written_.begin(), written_.end()), written_.end());
  std::erase_if(written_, [&](std::uint64_t key) {
    const FieldRef ref = FieldRef::ofKey(key);
    const SceneGraph& graph = run.graph();
    if (indexOf(ref.node) >= graph.nodes.size() || ref.field >= graph.typeOf(ref.node).fields.size() ||
        graph.isRemoved(ref.node))
      return true;
    known_.insert(key);
    // An alias may have been visited for its source.
    const Slot routed = fields.tap(ref).routed.slot;
    return !isStored(graph, ref) || (routed != 0 && (isAll || state.sentAt[routed] > stamp_));
  });
}

}  // namespace x3flow
