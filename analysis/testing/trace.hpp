// A .trace file: every event of some fields, a line each. docs/testing.md has the format.
#pragma once

#include <x3flow/world.hpp>
#include "analysis/testing/test_file.hpp"

namespace x3flow {

inline constexpr std::int32_t traceVersion = 1;

/// As a trace writes it: rounded, or for a long list, a digest.
void appendTraced(std::string& text, const Value& value, const Scene& scene);
/// With the comment that follows a digest.
void appendAnnotated(std::string& text, const Value& value, const Scene& scene);
/// Strings, nodes, long lists and overflowed matrices are.
bool isComparedAsText(const Value& value);

/// The traced fields of one world, in the order of their names. It watches them.
class TraceColumns {
 public:
  struct Column {
    /// As the trace writes it.
    std::string label;
    AnyField field;
    FieldType type;
    std::optional<double> within;
  };

  /// Again whenever an Inline has changed the scene.
  void choose(World& world, const TestBody& test);

  /// The last step's events on these fields, in order.
  List<std::pair<const Column*, const Value*>> events(const World& world);
  /// Null if no such field is traced. It is quickest for one that comes soon after `previous`.
  [[nodiscard]] const Column* find(std::string_view label, const Column* previous = nullptr) const;

 private:
  std::vector<Column> columns_;
  /// By AnyField::index.
  std::vector<const Column*> byField_;
  std::vector<std::pair<const Column*, const Value*>> events_;
};

class TraceWriter {
 public:
  TraceWriter(TraceColumns& columns, double fps);
  /// After each step.
  void addFrame(const World& world);
  void writeTo(const std::filesystem::path& path) const;
  [[nodiscard]] std::size_t eventCount() const { return eventCount_; }

 private:
  TraceColumns& columns_;
  int decimals_;
  std::size_t eventCount_ = 0;
  /// The text before `text_`. One string would hold it twice while it grew.
  std::vector<std::string> pieces_;
  std::size_t piecesSize_ = 0;
  std::string text_;
};

}  // namespace x3flow
