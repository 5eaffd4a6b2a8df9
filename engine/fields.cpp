#include "engine/fields.hpp"

namespace x3flow {

Tap Fields::tap(FieldRef ref) const {
  Tap tap{&graph().authored(ref), {}, {}};
  if (const std::optional<Address> own = program().addressOf(ref)) {
    tap.routed = program().spotAt(*own);
    tap.ownsCell = true;
    return tap;
  }
  if (const std::optional<Address> source = program().senderOf(ref)) tap.routed = program().outletAt(*source);
  if (const auto written = private_.find(ref.key()); written != private_.end()) tap.written = written->second;
  return tap;
}

Value Fields::read(const Tap& tap) const {
  const Cell cell = cellOf(tap);
  return cell == none ? *tap.authored : store().read(cell, tap.authored->type());
}

Spot Fields::privateSpot(FieldRef ref) {
  const auto [entry, isNew] = private_.try_emplace(ref.key());
  if (isNew) {
    CascadeState& state = cascade_.state();
    const FieldInfo& info = graph().info(ref);
    entry->second = {static_cast<Slot>(state.sentAt.size()), state.store.allocate(info.type, 1)};
    state.sentAt.push_back(0);
    state.store.initialise(entry->second.cell, info.initial);
  }
  return entry->second;
}

const Inlet& Fields::inlet(FieldRef ref) {
  const auto [entry, isNew] = inlets_.try_emplace(ref.key());
  Inlet& inlet = entry->second;
  if (!isNew) return inlet;
  std::vector<FieldRef> receivers;
  graph().collectReceivers(ref, receivers);
  for (const FieldRef field : receivers) {
    const FieldInfo& info = graph().info(field);
    Inlet::Receiver& receiver = inlet.receivers.emplace_back();
    receiver.field = graph().targetOf(field);
    receiver.edit = info.edit;
    receiver.address = program().addressOf(receiver.field);
    if (!receiver.address) {
      if (!private_.contains(receiver.field.key())) invalidate();
      receiver.written = privateSpot(receiver.field);
    }
  }
  inlet.mailbox = privateSpot(ref).cell;
  return inlet;
}

void Fields::deliver(const Inlet& inlet, Value value) {
  CascadeState& state = cascade_.state();
  bool isKept = false;
  for (const Inlet::Receiver& to : inlet.receivers) {
    if (to.address) {
      cascade_.post(*to.address, inlet.mailbox, to.edit);
    } else {
      state.store.write(to.written.cell, to.edit != nullptr ? to.edit(read(tap(to.field)), value) : value);
      state.sentAt[to.written.slot] = state.stamp;
      isKept |= to.written.cell == inlet.mailbox;
    }
  }
  if (!isKept) state.store.write(inlet.mailbox, std::move(value));
}

void Fields::adopt(const Fields& old, FieldRef ref) {
  const Cell from = old.cellOf(old.tap(ref));
  if (from == none) return;
  CascadeState& state = cascade_.state();
  const std::optional<Address> own = program().addressOf(ref);
  const Spot to = own ? program().spotAt(*own) : privateSpot(ref);
  state.store.copy(to.cell, old.store(), from, graph().info(ref).type);
  if (!own) state.sentAt[to.slot] = state.stamp;
}

void Fields::restore(const PrivateSpots& spots) {
  private_ = spots;
  inlets_.clear();
  invalidate();
}

}  // namespace x3flow
