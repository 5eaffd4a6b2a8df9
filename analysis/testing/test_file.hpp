// An .x3test file. docs/testing.md has the format.
#pragma once

#include "parsers/text.hpp"

#include <x3flow/playback.hpp>

namespace x3flow {

/// What can be read without the scene.
struct TestHeading {
  struct Allowance {
    Problem problem;
    /// Part of the warning's message.
    std::string text;
  };

  /// Throws LoadError.
  explicit TestHeading(const std::filesystem::path& path);

  [[nodiscard]] bool allows(const Diagnostic& warning) const;

  std::string file;
  Text text;
  std::filesystem::path scene;
  Location sceneAt;
  double fps = 60;
  std::optional<double> until, origin;
  std::vector<Allowance> allowances;
};

struct Expectation {
  enum class Kind : std::uint8_t { value, noEvent, someEvent };

  Kind kind = Kind::value;
  std::uint32_t line = 0;
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  AnyField field;
  /// Nothing for any value, or with `isNow`.
  std::optional<Value> value;
  bool isNow = false;
  std::optional<double> within;
};

struct TracedField {
  AnyField field;
  std::optional<double> within;
};

/// The rest, checked against the scene. Its events go to the playback's timeline.
struct TestBody {
  /// Throws LoadError.
  TestBody(const TestHeading& heading, Playback& playback);

  std::uint64_t lastFrame = 0;
  /// By their first frame.
  std::vector<Expectation> expectations;
  /// The first `snapshot` line; 0 without one.
  std::uint32_t snapshotLine = 0;
  std::vector<TracedField> traced;
  /// For a `snapshot` without names: its tolerance.
  std::optional<std::optional<double>> tracesAll;
  /// Scripts, and the instances and Inlines that hold them.
  std::vector<NodeId> stubs;
  bool stubsAll = false;
};

}  // namespace x3flow
