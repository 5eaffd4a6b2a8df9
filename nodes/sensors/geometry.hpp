// Matrices and boxes, in doubles.
#pragma once

#include "nodes/math.hpp"
#include "nodes/placement.hpp"

#include <glm/gtc/matrix_inverse.hpp>

namespace x3flow {

inline glm::dmat4 matrixOf(const Placement& placement) {
  const Affine<double> m = placement.under(Affine<double>());
  return {m.x, m.y, m.z, m.origin};
}

inline glm::dvec3 movePoint(const glm::dmat4& m, const glm::dvec3& point) { return m * glm::dvec4(point, 1); }
inline glm::dvec3 moveDirection(const glm::dmat4& m, const glm::dvec3& direction) {
  return m * glm::dvec4(direction, 0);
}

/// A matrix's rotation, without its scale and shear: -Z and the plane of Y keep their directions.
inline glm::dquat orientationOf(const glm::dmat4& m) {
  const glm::dvec3 z = glm::normalize(glm::dvec3(m[2]));
  const glm::dvec3 x = glm::normalize(glm::cross(glm::dvec3(m[1]), z));
  return glm::quat_cast(glm::dmat3(x, glm::cross(z, x), z));
}

inline Rotation toRotation(const glm::dquat& q) { return toTurn(q).rotation(); }

struct Box {
  static Box around(const glm::dvec3& center, const glm::dvec3& size) {
    return {center - size / 2.0, center + size / 2.0};
  }

  [[nodiscard]] bool isEmpty() const { return low.x > high.x; }
  [[nodiscard]] glm::dvec3 center() const { return (low + high) / 2.0; }
  [[nodiscard]] glm::dvec3 corner(unsigned i) const {
    return {(i & 1U) != 0 ? high.x : low.x, (i & 2U) != 0 ? high.y : low.y, (i & 4U) != 0 ? high.z : low.z};
  }
  [[nodiscard]] bool meets(const Box& other) const {
    return glm::all(glm::lessThanEqual(low, other.high)) && glm::all(glm::lessThanEqual(other.low, high));
  }
  void add(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  void add(const Box& other, const glm::dmat4& matrix) {
    for (unsigned i = 0; i < 8 && !other.isEmpty(); ++i) add(movePoint(matrix, other.corner(i)));
  }

  glm::dvec3 low{std::numeric_limits<double>::infinity()};
  glm::dvec3 high{-std::numeric_limits<double>::infinity()};
};

}  // namespace x3flow
