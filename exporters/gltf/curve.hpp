// One value over a run, as the few keys that give every frame of it again.
#pragma once

#include <x3flow/types.hpp>

#include <glm/vec4.hpp>

#include <functional>
#include <limits>
#include <vector>

namespace x3flow::gltf {

using Frame = std::uint32_t;

/// Vectors or matrices as the floats that they are made of.
template <class T>
List<float> numbersOf(List<T> values) {
  return {reinterpret_cast<const float*>(values.data()), values.size() * widthOf(typeOf<T>)};
}

/// Drops keys as the frames come, so it holds no more than it will write.
class Curve {
 public:
  struct Key {
    Frame frame = 0;
    /// The key before it holds until this frame. Otherwise the two are blended.
    bool isJump = false;
    glm::vec4 value{};
  };

  /// A rotation is a quaternion, and is blended by slerp.
  explicit Curve(const glm::vec4& first, bool isRotation = false);

  /// Frames increase, and a value holds through those that are skipped. Frame 0 replaces the first value.
  /// Jumps that the caller does not know of are told by their size.
  void add(Frame frame, glm::vec4 value, bool isJump = false);
  /// The keys are complete only after this.
  void finish();

  [[nodiscard]] List<Key> keys() const { return keys_; }
  [[nodiscard]] const glm::vec4& first() const { return first_; }
  [[nodiscard]] bool moves() const { return keys_.size() > 1; }
  /// Not for rotations.
  [[nodiscard]] glm::vec4 at(Frame frame) const;

 private:
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  void push(const Key& next);
  void extendLine(const Key& sample);
  void endLine();
  [[nodiscard]] glm::dvec4 offsetOf(const glm::vec4& value) const;
  [[nodiscard]] glm::dvec4 noiseOf(const glm::vec4& value) const;

  std::vector<Key> keys_;
  bool isRotation_;
  /// Copies from the first key and the last, which spare each frame two misses of the cache.
  glm::vec4 first_;
  Key lineStart_;
  /// The line from the last key reaches this far. Slopes within these bounds pass all that lies between.
  Key lineEnd_;
  glm::dvec4 leastSlope_{-unbounded}, mostSlope_{unbounded};
  /// It waits for the next, which tells whether the step to it was a jump.
  Key newest_;
  double step_ = 0, stepBefore_ = 0;
  /// How far it has been from the first value.
  double reach_;
};

/// What `join` makes of two finished curves, frame by frame.
Curve combine(const Curve& a, const Curve& b,
              const std::function<glm::vec4(const glm::vec4&, const glm::vec4&)>& join);

}  // namespace x3flow::gltf
