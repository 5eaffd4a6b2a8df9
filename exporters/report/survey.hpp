// A first pass over the run, which finds what there is to record in the second.
#pragma once

#include "analysis/history.hpp"

#include <x3flow/playback.hpp>

namespace x3flow::page {

struct Survey {
  /// Leaves the world at a frame in which its scene is `scene`. `afterStep` is called in each frame.
  Survey(Playback& playback, Frame lastFrame, const std::function<void()>& afterStep);

  History history;
  /// Where Inlines change it: as it was when it had the most ROUTEs.
  Scene scene;
  bool hasSceneChanged = false;
  /// By FieldRef::key: the frames in which the events file wrote to a field.
  std::map<std::uint64_t, Frames> played;
  /// By the keys of its ends: the frames in which a ROUTE to an IMPORTed node existed.
  std::map<std::pair<std::uint64_t, std::uint64_t>, Frames> imported;
};

}  // namespace x3flow::page
