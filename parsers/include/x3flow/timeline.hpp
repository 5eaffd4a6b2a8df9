// The events and gestures of an events file.
//
//   x3flow::Timeline timeline = x3flow::Timeline::read("door.events", world);
//   timeline.play(world, t);
//   world.step(t);
#pragma once

#include <x3flow/world.hpp>

#include <filesystem>

namespace x3flow {

class Line;
struct Span;

/// Whether a frame at `frameTime` is at or after `time`, to within rounding.
bool hasReached(double frameTime, double time);
/// The first frame at or after `time`. Throws Error past 1e13 frames, whose times doubles cannot tell apart.
std::uint64_t frameAt(double time, double fps);

class Timeline {
 public:
  struct Write {
    AnyField field;
    /// Nothing for `now`.
    std::optional<Value> value;
  };
  /// Moves a held sensor's point in each frame, until `end`.
  struct Glide {
    NodeId sensor;
    Vec3f from, to;
    double end;
  };
  struct Entry {
    double time;
    /// Of the file.
    std::uint32_t line;
    std::variant<Write, Gesture, Glide> action;
  };

  /// A click takes three frames, so a timeline knows their rate.
  explicit Timeline(double fps = 60, std::string file = "") : fps_(fps), file_(std::move(file)) {}
  /// Checks every line against the world's scene. Throws LoadError.
  static Timeline read(const std::filesystem::path& path, World& world, double fps = 60);
  static Timeline readText(std::string_view text, World& world, double fps = 60,
                           const std::string& name = "events");
  /// For readers of files that hold other lines too: the rest of one, after its time.
  void add(Line& line, const Span& when, World& world);

  /// Sends what is due by `time` and not yet sent. Call it before the step at that time.
  void play(World& world, double time);
  void rewind();

  [[nodiscard]] const std::string& file() const { return file_; }
  /// Those that play() has sent, in order.
  [[nodiscard]] List<Entry> played() const { return List<Entry>(entries_).first(next_); }
  /// The time of the last entry.
  [[nodiscard]] double end() const { return end_; }

 private:
  bool addTouch(Line& line, const Span& when, World& world);
  bool addGesture(Line& line, double time, World& world);
  void addAt(double time, const Line& line, const Gesture& gesture, const World& world);
  [[nodiscard]] double framesBefore(double time, std::uint64_t count) const;

  double fps_;
  std::string file_;
  std::vector<Entry> entries_;
  double end_ = 0;
  bool isSorted_ = true;
  std::size_t next_ = 0;
  /// The entries of the glides under way.
  std::vector<std::size_t> glides_;
};

}  // namespace x3flow
