// A world that plays an events file at a fixed frame rate. Runs repeat exactly, so it can start again.
#pragma once

#include <x3flow/timeline.hpp>

namespace x3flow {

class Playback {
 public:
  explicit Playback(const Scene& scene, double fps = 60, const WorldOptions& options = {});

  /// Throws LoadError.
  void readEvents(const std::filesystem::path& path) { timeline = Timeline::read(path, world, fps_); }
  /// Runs the next frame.
  void step();
  /// To before frame 0. Handles and watches stay.
  void rewind();

  [[nodiscard]] double fps() const { return fps_; }
  /// How many frames have run, which is also the number of the next.
  [[nodiscard]] std::uint64_t frames() const { return frames_; }
  [[nodiscard]] double timeOf(std::uint64_t frame) const { return static_cast<double>(frame) / fps_; }
  /// The first frame at or after `time`, and the last at or before it.
  [[nodiscard]] std::uint64_t frameAt(double time) const { return x3flow::frameAt(time, fps_); }
  [[nodiscard]] std::uint64_t frameBy(double time) const;

  World world;
  Timeline timeline;

 private:
  Scene scene_;
  double fps_;
  WorldOptions options_;
  std::uint64_t frames_ = 0;
};

}  // namespace x3flow
