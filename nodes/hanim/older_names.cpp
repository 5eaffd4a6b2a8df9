#include "nodes/hanim/older_names.hpp"

#include "nodes/standard.hpp"

namespace x3flow {
namespace {

struct Role {
  std::string_view name;
  /// A PROTO must declare all of these, by either of their names.
  std::array<std::string_view, 2> required;
};

constexpr std::array<Role, 5> roles{{{"Humanoid", {"name", "skeleton"}},
                                     {"Joint", {"center", "rotation"}},
                                     {"Segment", {"name", "children"}},
                                     {"Site", {"name", "translation"}},
                                     {"Displacer", {"coordIndex", "displacements"}}}};

/// Files add a field or two, such as humanoidVersion. Robots, which borrow the names, add many.
constexpr std::size_t mostFurtherFields = 2;

const Role* roleOf(std::string_view name) {
  const auto* role =
      std::find_if(roles.begin(), roles.end(), [&](const Role& it) { return it.name == name; });
  return role == roles.end() ? nullptr : role;
}

}  // namespace

const NodeType* bareHAnimType(std::string_view name) {
  return roleOf(name) != nullptr ? standardNodes().find("HAnim" + std::string(name)) : nullptr;
}

std::shared_ptr<NodeType> nativeHAnimFor(const NodeType& declared, bool onlyGroups) {
  const Role* role =
      roleOf(std::string_view(declared.name).substr(declared.name.starts_with("HAnim") ? 5 : 0));
  if (role == nullptr) return nullptr;
  constexpr std::array deforming{"skinCoord", "skinCoordIndex", "displacers", "displacements"};
  if (!onlyGroups &&
      std::none_of(deforming.begin(), deforming.end(), [&](const char* it) { return declared.find(it); }))
    return nullptr;

  auto type = std::make_shared<NodeType>(*bareHAnimType(role->name));
  const std::size_t standardFields = type->fields.size();
  std::size_t required = 0;
  for (const FieldInfo& field : declared.fields) {
    const std::optional<FieldIndex> index = type->findAny(field.name);
    if (!index) {
      // It would be the body's to serve.
      if (!isAuthored(field.access) || field.name.starts_with("joint")) return nullptr;
      type->add(field);
      continue;
    }
    FieldInfo& own = type->fields[*index];
    if (own.type != field.type) return nullptr;
    if (own.access == Access::initializeOnly && field.access == Access::inputOutput)
      own.access = field.access;
    required += static_cast<std::size_t>(std::count(role->required.begin(), role->required.end(), own.name));
  }
  return required >= role->required.size() && type->fields.size() <= standardFields + mostFurtherFields
             ? type
             : nullptr;
}

}  // namespace x3flow
