// For what is computed from other fields: noticing when it is out of date.
#pragma once

#include "engine/fields.hpp"

namespace x3flow {

/// The fields that something was computed from, as far as they can change.
class Inputs {
 public:
  Tap add(const Tap& tap) {
    if (tap.isLive()) taps_.push_back(tap);
    return tap;
  }
  void clear() { taps_.clear(); }
  [[nodiscard]] bool changedSince(const Fields& fields, Stamp since) const {
    return std::any_of(taps_.begin(), taps_.end(),
                       [&](const Tap& tap) { return fields.changedAt(tap) > since; });
  }

 private:
  std::vector<Tap> taps_;
};

/// The last frame that is over. What is read during a frame may change again within it.
inline Stamp settledStamp(const Fields& fields) { return std::max<Stamp>(fields.stamp(), 1) - 1; }

/// Notices when the taps and nodes that a deriver has looked up may no longer hold.
class Revision {
 public:
  bool update(const Fields& fields) {
    const std::pair now(fields.revision(), fields.graphRevision());
    return std::exchange(seen_, now) != now;
  }

 private:
  std::pair<std::uint64_t, std::uint64_t> seen_;
};

}  // namespace x3flow
