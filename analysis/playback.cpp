#include <x3flow/playback.hpp>

namespace x3flow {

Playback::Playback(const Scene& scene, double fps, const WorldOptions& options)
    : world(scene, options), timeline(fps), scene_(scene), fps_(fps), options_(options) {
  if (!isFinite(fps) || fps < 1e-9 || fps > 1e9) throw Error("the frame rate must be from 1e-9 to 1e9");
}

void Playback::step() {
  const double time = timeOf(frames_++);
  timeline.play(world, time);
  world.step(time);
}

void Playback::rewind() {
  if (std::exchange(frames_, 0) == 0) return;
  world.restore(World(scene_, options_).snapshot());
  timeline.rewind();
}

std::uint64_t Playback::frameBy(double time) const {
  const std::uint64_t frame = frameAt(time);
  return frame == 0 || hasReached(time, timeOf(frame)) ? frame : frame - 1;
}

}  // namespace x3flow
