// A rotation as the cascade carries it.
#pragma once

#include <x3flow/types.hpp>

namespace x3flow {

/// Unit length; a zero axis gives no rotation.
Vec4f quaternionOf(const Rotation& rotation);
/// With an angle from 0 to pi.
Rotation rotationOf(const Vec4f& quaternion);

/// A written or sent rotation stays exactly as it was; a computed one stays a quaternion until it is read.
struct Turn {
  static Turn exactly(const Rotation& r) { return {{r.x, r.y, r.z, r.angle}, 0}; }
  static Turn computed(const Vec4f& quaternion) { return {quaternion, 1}; }

  [[nodiscard]] Vec4f quaternion() const { return isQuaternion != 0 ? parts : quaternionOf(rotation()); }
  [[nodiscard]] Rotation rotation() const {
    return isQuaternion != 0 ? rotationOf(parts) : Rotation{parts.x, parts.y, parts.z, parts.w};
  }
  bool operator==(const Turn&) const = default;

  Vec4f parts{0, 0, 1, 0};
  std::uint32_t isQuaternion = 0;
};

inline bool isFinite(const Turn& turn) { return isFinite(turn.parts); }

template <>
struct TypeOf<Turn> : detail::Is<FieldType::SFRotation> {};

}  // namespace x3flow
