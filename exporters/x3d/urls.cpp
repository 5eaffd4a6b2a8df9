#include "exporters/x3d/urls.hpp"

#include "parsers/urls.hpp"

#include <fmt/format.h>

#include <locale>

namespace x3flow::x3d {
namespace {

using Inlets = std::set<std::pair<const Body*, FieldIndex>>;

Target targetOf(const NodeType& type, FieldIndex field, const Body* body, Inlets& seen) {
  const FieldInfo& info = type.fields[field];
  if (info.type != FieldType::MFString) return Target::nothing;
  if (info.name == "url" && isStandard(type, "Inline")) return Target::scene;
  if (info.name == "url" && isStandard(type, "AnimationCurves")) return Target::clip;
  // All of the standard's are named so, and a Script or an unknown definition can only be taken at its word.
  Target target = info.name == "url" || info.name.ends_with("Url") ? Target::file : Target::nothing;
  if (body == nullptr || !seen.emplace(body, field).second) return target;
  for (const auto& [inner, outer, place] : body->connections) {
    if (outer != field) continue;
    const auto expansion =
        std::partition_point(body->expansions.begin(), body->expansions.end(),
                             [node = inner.node](const Expansion& it) { return it.node < node; });
    const bool isInstance = expansion != body->expansions.end() && expansion->node == inner.node &&
                            expansion->prototype != nullptr;
    target = std::max(target, targetOf(*body->nodes[indexOf(inner.node)].type, inner.field,
                                       isInstance ? expansion->prototype->body : nullptr, seen));
  }
  return target;
}

template <class IsKept>
void appendEncoded(std::string& url, std::string_view text, const IsKept& isKept) {
  constexpr std::string_view marks = "-._~!$&'()*+,;=@/";
  constexpr std::string_view digits = "0123456789ABCDEF";
  for (const unsigned char c : text) {
    if (std::isalnum(static_cast<char>(c), std::locale::classic()) ||
        marks.find(static_cast<char>(c)) != std::string_view::npos || isKept(c)) {
      url += static_cast<char>(c);
    } else {
      url.append({'%', digits[c >> 4U], digits[c & 15U]});
    }
  }
}

}  // namespace

Target targetOf(const NodeType& type, FieldIndex field, const Body* body) {
  Inlets seen;
  return targetOf(type, field, body, seen);
}

std::string rebased(const std::string& url, const std::filesystem::path& referrer,
                    const std::filesystem::path& folder) {
  // The source of a Script or a shader need not start with a scheme.
  if (referrer.parent_path() == folder || url.find_first_of("\n{") != std::string::npos) return url;
  const std::optional<std::filesystem::path> written = localPathOf(url, {});
  if (!written || written->empty() || written->is_absolute()) return url;
  const std::filesystem::path path = localPathOf(url, referrer).value().lexically_normal();
  std::string result;
  appendEncoded(result, path.lexically_relative(folder).string(),
                [](unsigned char c) { return c == '?' || c >= 0x80; });
  return result.append(url, std::min(url.find('#'), url.size()));
}

std::string dataUrl(std::string_view mediaType, std::string_view text) {
  std::string url = fmt::format("data:{},", mediaType);
  appendEncoded(url, text, [](unsigned char c) { return c == ':'; });
  return url;
}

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
