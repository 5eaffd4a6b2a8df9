// Why a field has its value. Nothing is recorded while a world runs: this replays it.
#pragma once

#include <x3flow/playback.hpp>

namespace x3flow {

/// One line of an explanation.
struct Reason {
  enum class Kind : std::uint8_t {
    /// An event on a ROUTE, or through IS or IMPORT.
    event,
    /// Where the chain begins: a line of the events file, a sensor, or a node that runs by itself.
    origin,
    /// Another value came in the same timestamp, and lost.
    race,
    /// An event came round a loop, and went no further.
    cut,
    /// A ROUTE that has carried nothing.
    silence,
    /// Why it has not.
    deadLink,
  };

  Kind kind = Kind::event;
  Location location;
  std::optional<double> time;
  std::string text;
};

struct Explanation {
  /// Such as "Door.translation is 2 0 0 at 1.5 s".
  std::string headline;
  /// The field's last event, back to where it began. Empty if it has had none.
  std::vector<Reason> chain;
  /// Unless that event is in the frame asked for: the way upstream to the first dead link, and then any
  /// others.
  std::vector<Reason> silence;
  bool hasMoved = false;
};

/// As of the first frame at or after `time`. Leaves the playback at some frame up to that one.
Explanation explain(Playback& playback, AnyField field, double time);

/// The reasons as lines of `file:line: text`, each after `indent`, without the headline.
std::string toString(const Explanation& explanation, std::string_view indent = "  ");

}  // namespace x3flow
