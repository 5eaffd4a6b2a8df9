#include "exporters/x3d/clip_text.hpp"

#include <x3flow/diagnostic.hpp>

#include <fmt/core.h>

namespace x3flow::x3d {

std::string nanim2Of(const NebulaClip& clip) {
  const auto numbersOf = [](const Vec4f& key) {
    return fmt::format("{} {} {} {}\n", key.x, key.y, key.z, key.w);
  };
  constexpr std::array types{"none", "step", "quat", "linear"};
  std::string groups;
  std::vector<bool> isUsed;
  for (const NebulaClip::Group& group : clip.groups()) {
    groups +=
        fmt::format("group {} {} {} {} {} {} {}\n", group.curves.size(), group.startKey, group.keyCount,
                    group.keyStride, group.keyTime, group.fadeInFrames, group.repeats ? "repeat" : "clamp");
    for (const NebulaClip::Curve& curve : group.curves) {
      const bool hasKeys = curve.firstKey >= 0 && curve.interpolation != NebulaClip::Interpolation::constant;
      groups +=
          fmt::format("curve {} {} {:d} {}", types.at(static_cast<std::size_t>(curve.interpolation)),
                      curve.firstKey, curve.isAnimated, numbersOf(hasKeys ? Vec4f() : curve.collapsedKey));
      const std::int32_t count = !hasKeys ? 0 : group.keyStride == 0 ? 1 : group.keyCount;
      for (std::int32_t i = count; i-- > 0;) {
        const auto index = static_cast<std::size_t>(curve.firstKey + std::int64_t{i} * group.keyStride);
        isUsed.resize(std::max(isUsed.size(), index + 1));
        isUsed[index] = true;
      }
    }
  }
  std::string text =
      fmt::format("type nanim2\nnumgroups {}\nnumkeys {}\n{}", clip.groups().size(), isUsed.size(), groups);
  for (std::size_t index = 0; index < isUsed.size(); ++index) {
    const Vec4f key = isUsed[index] ? clip.keyAt(static_cast<std::int64_t>(index)) : Vec4f();
    if (!isFinite(key)) throw Error(fmt::format("its key {} is not finite", index));
    text.append("key ") += numbersOf(key);
  }
  return text;
}

}  // namespace x3flow::x3d
