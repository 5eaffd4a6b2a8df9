#include "engine/watches.hpp"

namespace x3flow {

void Watches::add(AnyField handle, FieldRef ref) {
  const auto index = static_cast<std::uint32_t>(watches_.size());
  if (!byField_.emplace(ref.key(), index).second) return;
  const Program& program = cascade_.program();
  const FieldInfo& info = program.graph.info(ref);
  Watch& watch = watches_.emplace_back(Watch{handle, ref, info.type, info.derivation != nullptr, {}});
  next_.push_back(none);
  hit_.resize(watches_.size());
  firstOfSlot_.resize(program.slotCount, none);
  if (watch.isDerived) {
    derived_.push_back({index});
  } else if (const std::optional<Address> sender = program.senderOf(ref)) {
    watch.outlet = program.outletAt(*sender);
    next_[index] = std::exchange(firstOfSlot_[watch.outlet.slot], index);
  }
}

void Watches::beginFrame() { events_.clear(); }

void Watches::noteWritten(FieldRef ref) {
  if (const auto found = byField_.find(ref.key()); found != byField_.end()) hit_.insert(found->second);
}

void Watches::endFrame() {
  if (watches_.empty()) return;
  for (const Cascade::Firing firing : cascade_.firings()) {
    forEachLane(firing.lanes, [&](std::uint32_t lane) {
      const Slot slot = firing.block * blockLanes + lane;
      for (std::uint32_t i = firstOfSlot_[slot]; i != none; i = next_[i]) hit_.insert(i);
    });
  }
  for (auto& [i, lastSeen] : derived_) {
    const Value& value = derivers_.value(watches_[i].ref);
    if (lastSeen == value) continue;
    lastSeen = value;
    hit_.insert(i);
  }
  const CascadeState& state = cascade_.state();
  hit_.drain(hit_.first(0).value_or(none), none, [&](std::uint32_t i) {
    const Watch& watch = watches_[i];
    if (state.sentAt[watch.outlet.slot] == state.stamp) {
      events_.push_back({watch.handle, state.store.read(watch.outlet.cell, watch.type)});
    } else {
      events_.push_back({watch.handle, watch.isDerived ? derivers_.value(watch.ref)
                                                       : fields_.read(fields_.tap(watch.ref))});
    }
  });
}

void Watches::resume() {
  events_.clear();
  for (auto& [i, lastSeen] : derived_) {
    lastSeen.reset();
    if (cascade_.state().frames > 0) lastSeen = derivers_.value(watches_[i].ref);
  }
}

}  // namespace x3flow
