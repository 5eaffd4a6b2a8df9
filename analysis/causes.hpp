// The chain of events behind one event.
#pragma once

#include "analysis/history.hpp"

namespace x3flow {

/// An event on a field, and how it came.
struct Cause {
  FieldRef field;
  Frame frame = 0;
  /// With neither of these, its own node sent it.
  const Wire* wire = nullptr;
  const History::Source* source = nullptr;
  /// Wires whose events came round a loop to this field.
  std::vector<const Wire*> cuts;
  /// The chain has been here before, so it goes on from the field's first event.
  bool skipsRounds = false;
};

/// From the event back to its origin, or to the first wire that `isFarEnough`.
std::vector<Cause> causesOf(const Wiring& wiring, const History& history, FieldRef field, Frame frame,
                            const std::function<bool(const Wire&)>& isFarEnough = {});

}  // namespace x3flow
