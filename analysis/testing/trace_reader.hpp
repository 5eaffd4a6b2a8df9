// Compares a run with its .trace file, a frame at a time.
#pragma once

#include <x3flow/testing.hpp>
#include "analysis/testing/trace.hpp"
#include "parsers/lines.hpp"

namespace x3flow {

/// Throws LoadError for a trace that is malformed.
class TraceReader {
 public:
  struct Difference {
    Location location;
    std::string message;
    /// Unless the trace names a field that is not traced.
    std::optional<AnyField> field;
    /// Of a list of numbers: the first that differs.
    std::size_t element = 0;
  };

  TraceReader(const std::filesystem::path& path, TraceColumns& columns);
  /// Throws LoadError if a later x3flow wrote the file, which this one must then leave alone.
  static void refuseNewer(const std::filesystem::path& path);

  /// After each step. Of several differences, the one furthest upstream.
  std::optional<Difference> compareFrame(Playback& playback);
  /// After the last step: an event that is still expected.
  std::optional<Difference> compareEnd();
  /// Looks for faults in what has not been compared.
  void readRest();
  /// Instead of comparing: the rest of the events of one field that are written as numbers.
  std::vector<ExpectedValue> readEventsOf(AnyField field);

 private:
  struct Expected {
    std::uint64_t frame = 0;
    double time = 0;
    std::uint32_t line = 0;
    std::string_view label;
    const TraceColumns::Column* column = nullptr;
    std::string_view text;
  };

  [[nodiscard]] Location lineAt(std::uint32_t line) const { return {file_, line}; }
  void advance();
  void readEvent(Line& line);
  /// Nothing for what is compared as text.
  std::optional<Value> numbersOf(const Expected& expected);
  /// Without an expected event or an actual one, that is null; so is the column of a field that is not
  /// traced.
  [[nodiscard]] Difference describe(const World& world, const Expected* expected,
                                    const TraceColumns::Column* column, const Value* actual) const;
  bool matches(const Expected& expected, const Value& actual, const Scene& scene);

  std::string file_;
  Text text_;
  Line lines_;
  TraceColumns& columns_;
  double fps_ = 0;
  std::optional<Expected> next_;
  std::uint64_t lastFrame_ = 0;
  std::vector<Expected> frame_;
  std::string scratch_;
  Scanner values_;
};

}  // namespace x3flow
