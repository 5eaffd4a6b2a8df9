// Why a field has had no event.
#pragma once

#include "analysis/history.hpp"

#include <x3flow/playback.hpp>

namespace x3flow {

struct DeadLink {
  /// The likeliest to be the fault comes first.
  enum class Kind : std::uint8_t {
    rejected,
    disabled,
    noBehaviour,
    unrouted,
    swallowed,
    finished,
    untouched
  };

  Kind kind = Kind::unrouted;
  Location location;
  std::string text;
};

struct Silence {
  /// From the field up to the first dead link.
  std::vector<const Wire*> way;
  std::vector<DeadLink> deadLinks;
};

/// For the frames from `since` through the playback's last.
Silence silenceOf(const Wiring& wiring, const History& history, Playback& playback, FieldRef field,
                  Frame since);

}  // namespace x3flow
