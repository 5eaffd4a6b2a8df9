// The events of an events file: lines of `TIME Node.field VALUE`.
//
//   x3flow::Timeline timeline = x3flow::Timeline::read("door.events", world);
//   timeline.play(world, t);
//   world.step(t);
#pragma once

#include <x3flow/world.hpp>

#include <filesystem>

namespace x3flow {

/// Whether a frame at `frameTime` is at or after `time`, to within rounding.
bool hasReached(double frameTime, double time);

class Timeline {
 public:
  /// Checks every line against the world's scene. Throws LoadError.
  static Timeline read(const std::filesystem::path& path, World& world);
  static Timeline readText(std::string_view text, World& world, const std::string& name = "events");

  /// Sends the events that are due by `time` and not yet sent. Call it before the step at that time.
  void play(World& world, double time);

 private:
  struct Line {
    double time = 0;
    AnyField field;
    /// Nothing for `now`.
    std::optional<Value> value;
  };

  std::vector<Line> lines_;
  std::size_t next_ = 0;
};

}  // namespace x3flow
