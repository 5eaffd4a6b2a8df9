// Which stored fields have had events since a reader last asked.
#pragma once

#include "engine/run.hpp"

#include <unordered_set>

namespace x3flow {

/// Asked after each step, it costs what was sent. After several steps it looks at every routed field.
class ChangeFeed {
 public:
  /// The fields that can change, by a number that stays theirs until the scene changes.
  struct Table {
    /// By slot, with one more to end the last range.
    std::vector<std::uint32_t> firstOfSlot;
    std::vector<FieldRef> fields;
    /// By block of slots: those that have fields.
    std::vector<LaneMask> lanes;
  };

  /// Calls `visit(number, field)` once for each. The number is `none` for a field that is not routed. Returns
  /// false after a restore or a change of scene, when it has to visit all that can have changed.
  template <class Visitor>
  bool read(const Run& run, std::uint64_t era, Visitor&& visit);

 private:
  /// Says whether the last read was in this era.
  bool prepare(const Run& run, std::uint64_t era);
  void findWritten(const Run& run, bool isNextFrame, bool goesOn);

  std::shared_ptr<const Table> table_;
  std::uint64_t era_ = 0;
  Stamp stamp_ = 0;
  std::vector<std::uint64_t> written_;
  /// Every field that has been written, routed or swept, which a restore may have put back as the file wrote
  /// it.
  std::unordered_set<std::uint64_t> known_;
};

template <class Visitor>
bool ChangeFeed::read(const Run& run, std::uint64_t era, Visitor&& visit) {
  const bool goesOn = prepare(run, era);
  const CascadeState& state = run.cascade.state();
  if (goesOn && stamp_ == state.stamp) return true;
  const bool isNextFrame = goesOn && stamp_ + 1 == state.stamp;
  const Table& table = *table_;
  const auto visitSlot = [&](Slot slot) {
    for (std::uint32_t i = table.firstOfSlot[slot]; i < table.firstOfSlot[slot + 1]; ++i)
      visit(i, table.fields[i]);
  };
  if (isNextFrame) {
    for (const Cascade::Firing firing : run.cascade.firings()) {
      forEachLane(firing.lanes & table.lanes[firing.block],
                  [&](std::uint32_t lane) { visitSlot(firing.block * blockLanes + lane); });
    }
  } else {
    for (Slot slot = 0; slot + 1 < table.firstOfSlot.size(); ++slot) {
      if (state.sentAt[slot] > stamp_ || (!goesOn && era_ != 0)) visitSlot(slot);
    }
  }
  findWritten(run, isNextFrame, goesOn);
  for (const std::uint64_t key : written_) visit(none, FieldRef::ofKey(key));
  stamp_ = state.stamp;
  return std::exchange(era_, era) == era;
}

}  // namespace x3flow
