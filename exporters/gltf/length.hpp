// How long an animation has to be, to hold all that a scene is playing.
#pragma once

#include "exporters/gltf/recording.hpp"

namespace x3flow::gltf {

/// The first time, from `now` on, by which what plays once has ended and what loops has made whole cycles, so
/// that a viewer can repeat it without a jump. Names what takes too long for that.
double fullLengthOf(Recording& recording, double now, double fps);

}  // namespace x3flow::gltf
