#include <x3flow/diagnostic.hpp>
#include <x3flow/nebula.hpp>

#include <glm/glm.hpp>

#include <cstring>

namespace x3flow {

static_assert(std::endian::native == std::endian::little, "the pool is read where it lies");

Vec4f NebulaClip::blend(Interpolation interpolation, const Vec4f& from, const Vec4f& to, float u) {
  auto a = std::bit_cast<glm::vec4>(from);
  const auto b = std::bit_cast<glm::vec4>(to);
  if (interpolation == Interpolation::quat) {
    const float cosine = glm::dot(a, b);
    if (cosine < 0) a = -a;
    if (1 - std::abs(cosine) >= 0.05F) {
      const float angle = std::acos(std::abs(cosine));
      return std::bit_cast<Vec4f>((a * std::sin((1 - u) * angle) + b * std::sin(u * angle)) /
                                  std::sin(angle));
    }
  }
  return std::bit_cast<Vec4f>(a + (b - a) * u);
}

Vec4f NebulaClip::keyAt(std::int64_t index) const {
  std::array<float, 4> key{};
  std::memcpy(key.data(), pool_.get() + index * sizeof key, sizeof key);
  return std::bit_cast<Vec4f>(key);
}

void NebulaClip::sample(std::size_t group, double time, std::size_t firstCurve,
                        std::span<Vec4f> values) const {
  if (group >= groups_.size() || firstCurve > groups_[group].curves.size() ||
      values.size() > groups_[group].curves.size() - firstCurve) {
    throw Error("the clip has no such curves");
  }
  if (!isFinite(time)) throw Error("a time must be finite");
  const Group& clip = groups_[group];
  // Nebula counts in floats, which decides the key on a boundary. After many frames they would be too coarse.
  constexpr double mostInFloats = 4096;
  double frame = clip.keyTime > 0 ? std::clamp(time / clip.keyTime, -1e15, 1e15) : 0;
  if (clip.keyTime > 0 && std::abs(frame) < mostInFloats) frame = static_cast<float>(time) / clip.keyTime;
  const auto whole = static_cast<std::int64_t>(frame);
  const auto u = static_cast<float>(std::clamp(frame - static_cast<double>(whole), 0.0, 1.0));
  const auto offsetOf = [&](std::int64_t key) {
    const std::int64_t count = std::max(clip.keyCount, 1);
    return clip.keyStride *
           (clip.repeats ? (key % count + count) % count : std::clamp<std::int64_t>(key, 0, count - 1));
  };
  const std::int64_t from = offsetOf(whole - clip.startKey);
  const std::int64_t to = offsetOf(whole - clip.startKey + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Curve& curve = clip.curves[firstCurve + i];
    if (curve.firstKey < 0 || curve.interpolation == Interpolation::constant) {
      values[i] = curve.collapsedKey;
    } else if (curve.interpolation == Interpolation::step) {
      values[i] = keyAt(curve.firstKey + from);
    } else {
      values[i] = blend(curve.interpolation, keyAt(curve.firstKey + from), keyAt(curve.firstKey + to), u);
    }
  }
}

}  // namespace x3flow
