#include <x3flow/types.hpp>

namespace x3flow {
namespace {

constexpr std::array<std::string_view, 4> x3dAccess{"initializeOnly", "inputOnly", "outputOnly",
                                                    "inputOutput"};
constexpr std::array<std::string_view, 4> vrmlAccess{"field", "eventIn", "eventOut", "exposedField"};

}  // namespace

std::string nameOf(FieldType type) {
  return std::string(isMultiple(type) ? "MF" : "SF").append(detail::shapeOf(type).name);
}

std::optional<FieldType> fieldTypeNamed(std::string_view name) {
  if (!name.starts_with("SF") && !name.starts_with("MF")) return std::nullopt;
  for (std::size_t i = 0; i < detail::shapes.size(); ++i) {
    if (detail::shapes[i].name == name.substr(2)) return FieldType(2 * i + (name[0] == 'M' ? 1 : 0));
  }
  return std::nullopt;
}

std::string_view nameOf(Access access) { return x3dAccess[static_cast<std::size_t>(access)]; }

std::optional<Access> accessNamed(std::string_view name) {
  for (std::size_t i = 0; i < x3dAccess.size(); ++i) {
    if (name == x3dAccess[i] || name == vrmlAccess[i]) return Access(i);
  }
  return std::nullopt;
}

}  // namespace x3flow
