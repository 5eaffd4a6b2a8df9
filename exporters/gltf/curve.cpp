#include "exporters/gltf/curve.hpp"

#include "nodes/math.hpp"

#include <map>
#include <utility>

namespace x3flow::gltf {
namespace {

// A dropped frame may be off by these shares of the curve's reach, of its last step, and of the value itself.
// The last two cover the rounding of a timer's fraction and of the value.
constexpr double reachShare = 1e-5;
constexpr double stepShare = 1e-4;
constexpr double valueShare = 2.4e-7;
// The reach counts for no more than the value itself, or than this.
constexpr double nearby = 2;
// A step is a jump if it is this many times the steps on both sides of it.
constexpr double jumpRatio = 3;
// In radians: well short of half a turn, where slerp could go either way.
constexpr double widestArc = 2;

double distanceOf(const glm::vec4& a, const glm::vec4& b) {
  const glm::dvec4 gap = glm::abs(glm::dvec4(a) - glm::dvec4(b));
  return std::max({gap.x, gap.y, gap.z, gap.w});
}

}  // namespace

Curve::Curve(const glm::vec4& first, bool isRotation)
    : keys_{{0, false, first}},
      isRotation_(isRotation),
      first_(first),
      lineStart_(keys_[0]),
      lineEnd_(keys_[0]),
      newest_(keys_[0]),
      reach_(isRotation ? 2 : 0) {}

void Curve::add(Frame frame, glm::vec4 value, bool isJump) {
  if (frame == 0) {
    *this = Curve(value, isRotation_);
    return;
  }
  if (isRotation_ && glm::dot(value, newest_.value) < 0) value = -value;
  if (value == newest_.value) return;
  if (frame > newest_.frame + 1) push({frame - 1, false, newest_.value});
  push({frame, isJump, value});
}

void Curve::finish() {
  push({newest_.frame + 1, false, newest_.value});
  if (lineEnd_.value != lineStart_.value) endLine();
}

void Curve::push(const Key& next) {
  const double step = distanceOf(newest_.value, next.value);
  reach_ = std::max(reach_, distanceOf(first(), next.value));
  if (newest_.frame > 0) {
    newest_.isJump |=
        step_ > jumpRatio * std::max(stepBefore_, step) && step_ > 4 * glm::length(noiseOf(newest_.value));
    extendLine(newest_);
  }
  stepBefore_ = std::exchange(step_, step);
  newest_ = next;
}

void Curve::extendLine(const Key& sample) {
  if (sample.isJump) {
    if (lineEnd_.value != lineStart_.value) endLine();
    lineEnd_ = sample;
    return endLine();
  }
  const auto frames = [&] { return static_cast<double>(sample.frame - lineStart_.frame); };
  glm::dvec4 offset = offsetOf(sample.value);
  const glm::dvec4 slope = offset / frames();
  if (glm::clamp(slope, leastSlope_, mostSlope_) != slope ||
      (isRotation_ && glm::length(offset) > widestArc)) {
    endLine();
    offset = offsetOf(sample.value);
  }
  const glm::dvec4 slack = noiseOf(sample.value) + stepShare * step_;
  leastSlope_ = glm::max(leastSlope_, (offset - slack) / frames());
  mostSlope_ = glm::min(mostSlope_, (offset + slack) / frames());
  lineEnd_ = sample;
}

void Curve::endLine() {
  if (lineEnd_.frame > lineStart_.frame) keys_.push_back(lineStart_ = lineEnd_);
  leastSlope_ = glm::dvec4(-unbounded);
  mostSlope_ = glm::dvec4(unbounded);
}

// From the last key, in terms in which blending is a straight line.
glm::dvec4 Curve::offsetOf(const glm::vec4& value) const {
  const glm::vec4& from = lineStart_.value;
  if (!isRotation_) return glm::dvec4(value) - glm::dvec4(from);
  return {turnBetween({from.w, from.x, from.y, from.z}, {value.w, value.x, value.y, value.z}), 0};
}

glm::dvec4 Curve::noiseOf(const glm::vec4& value) const {
  // Scenes hide things by sending them far away, which must not blur what they do nearby.
  const double reach = std::min(reach_, std::max(distanceOf(value, glm::vec4(0)), nearby));
  return reachShare * reach + valueShare * glm::abs(glm::dvec4(value));
}

glm::vec4 Curve::at(Frame frame) const {
  const auto next =
      std::partition_point(keys_.begin(), keys_.end(), [&](const Key& key) { return key.frame <= frame; });
  const Key& last = next[-1];
  if (next == keys_.end() || next->isJump || next->value == last.value) return last.value;
  return glm::mix(last.value, next->value,
                  static_cast<double>(frame - last.frame) / (next->frame - last.frame));
}

Curve combine(const Curve& a, const Curve& b,
              const std::function<glm::vec4(const glm::vec4&, const glm::vec4&)>& join) {
  std::map<Frame, bool> jumpsAtChange;
  for (const List<Curve::Key> keys : {a.keys(), b.keys()}) {
    for (std::size_t i = 1; i < keys.size(); ++i) {
      if (keys[i].value == keys[i - 1].value) continue;
      for (Frame frame = keys[i].isJump ? keys[i].frame : keys[i - 1].frame + 1; frame <= keys[i].frame;
           ++frame)
        jumpsAtChange[frame] |= keys[i].isJump;
    }
  }
  Curve joined(join(a.first(), b.first()));
  for (const auto& [frame, isJump] : jumpsAtChange) joined.add(frame, join(a.at(frame), b.at(frame)), isJump);
  joined.finish();
  return joined;
}

}  // namespace x3flow::gltf
