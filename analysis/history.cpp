#include "analysis/history.hpp"

namespace x3flow {

void Frames::add(Frame frame) {
  if (runs_.empty() || runs_.back().second + 1 < frame) runs_.emplace_back(frame, frame);
  runs_.back().second = frame;
}

std::optional<Frame> Frames::lastBy(Frame frame) const {
  const auto later =
      std::partition_point(runs_.begin(), runs_.end(), [&](const auto& run) { return run.first <= frame; });
  return later == runs_.begin() ? std::nullopt : std::optional(std::min(later[-1].second, frame));
}

void History::mapSlots(const Program& program) {
  addresses_.assign(program.slotCount, {});
  framesOfSlot_.assign(program.slotCount, nullptr);
  program.forEachSender([&](Address address) { addresses_[program.outletAt(address).slot] = address; });
}

void History::record(const Run& run, Frame frame) {
  if (program_ != run.scene.program()) mapSlots(*(program_ = run.scene.program()));
  for (const Cascade::Firing firing : run.cascade.firings()) {
    forEachLane(firing.lanes, [&](std::uint32_t lane) {
      const Slot slot = firing.block * blockLanes + lane;
      Frames*& frames = framesOfSlot_[slot];
      if (frames == nullptr) frames = &sent_[program_->fieldAt(addresses_[slot]).key()];
      frames->add(frame);
    });
  }
  for (const Run::Delivery& delivery : run.deliveries()) {
    for (const Inlet::Receiver& receiver : delivery.inlet->receivers) {
      std::vector<Source>& sources = sources_[receiver.field.key()];
      const auto known = std::find_if(sources.begin(), sources.end(), [&](const Source& it) {
        return it.field == delivery.field && it.isSensed == delivery.isSensed;
      });
      (known != sources.end() ? *known : sources.emplace_back(Source{delivery.field, delivery.isSensed}))
          .frames.add(frame);
    }
  }
}

const Frames& History::sent(FieldRef field) const {
  static const Frames noFrames;
  const auto found = sent_.find(field.key());
  return found == sent_.end() ? noFrames : found->second;
}

List<History::Source> History::sourcesOf(FieldRef field) const {
  const auto found = sources_.find(field.key());
  return found == sources_.end() ? List<Source>() : found->second;
}

std::optional<Frame> History::lastEvent(const Wiring& wiring, FieldRef field, Frame frame) const {
  std::optional<Frame> last = sent(field).lastBy(frame);
  const FieldInfo& info = wiring.graph.info(field);
  if (info.port != noPort && sends(info.access)) return last;
  for (const Wire& wire : wiring.into(field)) last = std::max(last, sent(wire.from).lastBy(frame));
  for (const Source& source : sourcesOf(field)) last = std::max(last, source.frames.lastBy(frame));
  return last;
}

}  // namespace x3flow
