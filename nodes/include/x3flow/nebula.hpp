// The animation curves of a Nebula Device 2 file, which loadClip() reads.
#pragma once

#include <x3flow/types.hpp>

#include <memory>
#include <vector>

namespace x3flow {

class NebulaClip {
 public:
  /// With the numbers that binary files give them. Text files call the first `none`.
  enum class Interpolation : std::uint8_t { constant, step, quat, linear };

  struct Curve {
    Interpolation interpolation = Interpolation::constant;
    /// In the pool of keys; -1 for a curve that is always `collapsedKey`.
    std::int32_t firstKey = -1;
    bool isAnimated = true;
    Vec4f collapsedKey;
  };

  struct Group {
    [[nodiscard]] double duration() const { return keyCount * double{keyTime}; }

    /// A delay, in keys.
    std::int32_t startKey = 0;
    std::int32_t keyCount = 0;
    std::int32_t keyStride = 0;
    float keyTime = 0;
    float fadeInFrames = 0;
    bool repeats = false;
    std::vector<Curve> curves;
  };

  /// The curves must lie within the pool, which is four little-endian floats for each key and need not be
  /// aligned.
  NebulaClip(std::vector<Group> groups, std::shared_ptr<const std::byte> pool)
      : groups_(std::move(groups)), pool_(std::move(pool)) {}

  [[nodiscard]] List<Group> groups() const { return groups_; }
  /// From the pool, in which a curve has every `keyStride`th. Unchecked.
  [[nodiscard]] Vec4f keyAt(std::int64_t index) const;
  /// Fills `values` from the curves that start at `firstCurve`. Throws Error if the group has not so many.
  void sample(std::size_t group, double time, std::size_t firstCurve, std::span<Vec4f> values) const;

  /// As Nebula does: nearly equal quaternions blend linearly, and nothing is normalised.
  static Vec4f blend(Interpolation interpolation, const Vec4f& from, const Vec4f& to, float u);

 private:
  std::vector<Group> groups_;
  std::shared_ptr<const std::byte> pool_;
};

}  // namespace x3flow
