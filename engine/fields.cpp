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
  if (const auto written = private_->find(ref.key()); written != private_->end())
    tap.written = written->second;
  return tap;
}

Value Fields::read(const Tap& tap) const {
  const Cell cell = cellOf(tap);
  return cell == none ? *tap.authored : store().read(cell, tap.authored->type());
}

const Value& Fields::peek(const Tap& tap, Value& scratch) const {
  const Cell cell = cellOf(tap);
  if (cell == none) return *tap.authored;
  return isPlain(tap.authored->type()) ? scratch = store().read(cell, tap.authored->type())
                                       : store().referent(cell);
}

const void* Fields::homeOf(const Tap& tap) const {
  if (!tap.isLive()) return tap.authored->data();
  const bool hasTwoHomes = tap.routed.slot != 0 && tap.written.slot != 0;
  return hasTwoHomes || cellOf(tap) == none ? nullptr : store().at(cellOf(tap));
}

Spot Fields::privateSpot(FieldRef ref) {
  if (const auto known = private_->find(ref.key()); known != private_->end()) return known->second;
  if (std::exchange(isPrivateShared_, false)) private_ = std::make_shared<PrivateSpots>(*private_);
  CascadeState& state = cascade_.state();
  const FieldInfo& info = graph().info(ref);
  const Spot spot{static_cast<Slot>(state.sentAt.size()), state.store.allocate(info.type, 1)};
  state.sentAt.push_back(0);
  state.store.initialise(spot.cell, info.initial);
  return (*private_)[ref.key()] = spot;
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
      if (!private_->contains(receiver.field.key())) invalidate();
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

void Fields::adopt(const Fields* old, FieldRef ref) {
  const Value value =
      old != nullptr ? graph().withoutRemoved(old->read(old->tap(ref))) : graph().authored(ref);
  if (read(tap(ref)) == value) return;
  CascadeState& state = cascade_.state();
  const std::optional<Address> own = program().addressOf(ref);
  const Spot to = own ? program().spotAt(*own) : privateSpot(ref);
  state.store.write(to.cell, value);
  // A rotation that was computed stays a quaternion.
  if (const Cell from = old != nullptr ? old->cellOf(old->tap(ref)) : none;
      from != none && isPlain(value.type())) {
    state.store.copy(to.cell, old->store(), from, value.type());
  }
  if (!own) state.sentAt[to.slot] = state.stamp;
}

bool Fields::restore(const CascadeState& state, const std::shared_ptr<PrivateSpots>& spots) {
  // The count must never come back to one that a reader has seen with another graph.
  if (const std::uint64_t now = graphRevision(); now != 0 || state.store.graphRevision() != 0)
    graphRestores_ = now + 1 - state.store.graphRevision();
  cascade_.state() = state;
  invalidate();
  if (private_ == spots) return true;
  private_ = spots;
  isPrivateShared_ = true;
  inlets_.clear();
  return false;
}

}  // namespace x3flow
