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

}  // namespace x3flow::x3d
