// What the suites share: a scene that can be played in a line, scratch files, and the command.
#pragma once

#include <x3flow/x3flow.hpp>

#include <doctest/doctest.h>

#include <functional>

namespace x3flow::test {

/// Compares within 1e-5, relative above 1.
struct Numbers {
  Numbers() = default;
  Numbers(std::initializer_list<double> numbers) : all(numbers) {}
  explicit Numbers(const Value& value);
  bool operator==(const Numbers& other) const;

  std::vector<double> all;
};
doctest::String toString(const Numbers& numbers);

/// Adds an X3D 4.0 header, unless the text has one or is XML or JSON.
Scene sceneOf(std::string_view text);
/// Each as `line:column: message`, a line each.
std::string warningsOf(const Scene& scene);
/// `line:column: message`, or "loaded".
std::string errorOf(std::string_view text);
bool has(std::string_view text, std::string_view part);

/// Runs a scene, at 8 frames a second unless told otherwise.
class Player {
 public:
  explicit Player(std::string_view scene, std::string_view events = "", const WorldOptions& options = {});
  explicit Player(const Scene& scene, std::string_view events = "", const WorldOptions& options = {});

  /// Runs through the frame at `time`.
  Player& to(double time);
  Numbers operator[](std::string_view field);
  /// In Classic syntax.
  std::string text(std::string_view field);
  /// Runs through `until`, and gives the field's events from now on as `time=value time=value`.
  std::string sends(std::string_view field, double until);

  World world;
  double fps = 8;

 private:
  void step();

  Timeline timeline_;
  int frames_ = 0;
};

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string operator/(std::string_view name) const { return (path_ / name).string(); }
  /// Returns its path.
  std::string write(std::string_view name, std::string_view bytes);
  [[nodiscard]] std::size_t fileCount() const;

 private:
  std::filesystem::path path_;
};

std::string readFile(const std::filesystem::path& path);
std::string gzipped(std::string_view bytes);
std::string repeated(std::string_view text, std::size_t count);
/// Puts `number` for each `#`, and the one before for each `@`.
std::string numbered(std::string_view text, int number);

/// Runs a check with each vector instruction set that this processor has.
void onEveryVectorTarget(const std::function<void()>& check);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A name without a directory is looked for in PATH.
Outcome runProgram(const std::string& program, const std::vector<std::string>& arguments);
/// Runs `x3flow` with these arguments.
Outcome command(const std::vector<std::string>& arguments);

}  // namespace x3flow::test
