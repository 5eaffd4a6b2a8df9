// The fields of the timeline: which they are, when they had events, and their values.
#pragma once

#include "exporters/report/json.hpp"
#include "exporters/report/report.hpp"
#include "exporters/report/series.hpp"
#include "exporters/report/survey.hpp"

namespace x3flow::page {

struct Lane {
  FieldRef ref;
  AnyField field;
  Series values;
  Frames events;
};

class Lanes {
 public:
  static constexpr std::size_t mostValuesInLane = 20'000;

  /// Chooses fields of the survey's scene, and watches them. A failed test's field is the first.
  Lanes(World& world, const Wiring& wiring, const Survey& survey, const ReportOptions& options, Notes& notes);

  /// Before the first frame, after each, and after the last.
  void start();
  void record(Frame frame);
  void finish();

  [[nodiscard]] List<Lane> all() const { return lanes_; }

 private:
  World& world_;
  Notes& notes_;
  std::vector<Lane> lanes_;
  /// By AnyField::index.
  std::vector<std::uint32_t> laneOf_;
  /// How many of the first are spared the final thinning.
  std::size_t spared_ = 0;
};

}  // namespace x3flow::page
