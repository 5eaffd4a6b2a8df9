// A scene and its run as binary glTF 2.0.
#pragma once

#include <optional>
#include <x3flow/playback.hpp>

#include "exporters/exported.hpp"

namespace x3flow {

struct GltfOptions {
  /// The time of the last frame to bake. Without one, the scene and its events decide.
  std::optional<double> until;
  /// Instead: no animation, and the pose after the first frame at or after this time.
  std::optional<double> at;
};

/// The playback has its events, and has not yet run.
Exported toGlb(Playback& playback, const GltfOptions& options = {});

}  // namespace x3flow
