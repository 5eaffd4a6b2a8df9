#include <x3flow/detail/turn.hpp>

#include <cmath>

namespace x3flow {
namespace {

// In doubles, the squares of floats neither overflow nor vanish.
double lengthOf(double x, double y, double z) { return std::sqrt(x * x + y * y + z * z); }

}  // namespace

Vec4f quaternionOf(const Rotation& rotation) {
  const double length = lengthOf(rotation.x, rotation.y, rotation.z);
  if (length == 0 || rotation.angle == 0) return {0, 0, 0, 1};
  const double scale = std::sin(rotation.angle / 2) / length;
  return {static_cast<float>(rotation.x * scale), static_cast<float>(rotation.y * scale),
          static_cast<float>(rotation.z * scale), std::cos(rotation.angle / 2)};
}

Rotation rotationOf(const Vec4f& quaternion) {
  const double sine = lengthOf(quaternion.x, quaternion.y, quaternion.z);
  if (sine == 0) return {};
  const double scale = (quaternion.w < 0 ? -1 : 1) / sine;
  // Adding zero turns -0 into 0.
  const auto part = [&](float component) { return static_cast<float>(component * scale) + 0.0F; };
  return {part(quaternion.x), part(quaternion.y), part(quaternion.z),
          static_cast<float>(2 * std::atan2(sine, std::abs(double{quaternion.w})))};
}

}  // namespace x3flow
