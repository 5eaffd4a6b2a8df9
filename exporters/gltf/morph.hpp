// A list of vectors over a run, as morph targets and their weights.
#pragma once

#include <x3flow/value.hpp>

#include "exporters/gltf/curve.hpp"

#include <unordered_map>

namespace x3flow::gltf {

/// A list that an interpolator has blended gets that interpolator's keys as its targets. Any other, such as a
/// damper's, gets as few targets as span what it has been.
class Morph {
 public:
  struct Target {
    /// From the base; those that are missing at the end are zero.
    std::vector<Vec3f> offsets;
    Curve weight{glm::vec4(0)};
  };

  /// `precision` is the error allowed, as a share of the list's extent.
  Morph(List<Vec3f> first, double precision);

  /// An interpolator that may send the list.
  void expect(const Value& keyValue, std::size_t keyCount);
  /// As Curve::add.
  void add(Frame frame, List<Vec3f> vectors, bool isJump = false);
  void finish();

  /// The first list, and then the ends of any that were longer.
  [[nodiscard]] List<Vec3f> base() const { return base_; }
  [[nodiscard]] List<Target> targets() const { return targets_; }
  [[nodiscard]] bool changesLength() const { return changesLength_; }

 private:
  struct Weight {
    std::size_t target;
    float value;
  };
  /// Two neighbouring keys of an interpolator.
  struct Interval {
    List<Vec3f> from, to;
    /// The number that changes most between them.
    std::size_t pivot = 0;
    float tolerance = 0;
  };

  bool matchKeys(List<Vec3f> vectors, std::vector<Weight>& weights);
  std::optional<float> fractionIn(const Interval& interval, List<Vec3f> vectors);
  std::optional<std::size_t> targetOf(List<Vec3f> key);
  void span(List<Vec3f> vectors, std::vector<Weight>& weights);

  std::vector<Vec3f> base_;
  double precision_;
  bool changesLength_ = false;
  std::vector<Target> targets_;
  std::vector<Weight> weights_;

  std::vector<Value> keyValues_;
  std::vector<Interval> intervals_;
  /// Where the last searches ended, which is where the next are likeliest to.
  std::size_t lastInterval_ = 0, lastMismatch_ = 0;
  /// Equal keys share a target, and one that equals the base needs none.
  std::unordered_map<const Vec3f*, std::optional<std::size_t>> targetsByAddress_;
  std::unordered_map<std::string_view, std::size_t> targetsByBytes_;

  /// Targets at right angles to each other.
  std::vector<std::size_t> basis_;
};

}  // namespace x3flow::gltf
