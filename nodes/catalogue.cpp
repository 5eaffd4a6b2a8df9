#include <x3flow/catalogue.hpp>

#include "engine/spelling.hpp"
#include "nodes/placement.hpp"
#include "nodes/standard.hpp"

#include <fmt/format.h>

namespace x3flow {
namespace {

NodeDescription describe(const NodeType& type) {
  NodeDescription description{type.name, "", {}, type.containerField, {}};
  bool edits = false;
  for (const FieldInfo& field : type.fields) {
    description.fields.push_back({field.name, field.type, field.access, field.initial});
    edits |= field.edit != nullptr;
    if (field.isSilent()) description.silentOutputs.push_back(field.name);
  }
  std::vector<std::string_view> abilities;
  if (type.behaviour != nullptr ||
      std::any_of(type.fields.begin(), type.fields.end(), [](const FieldInfo& it) { return it.isSensed; }))
    abilities.emplace_back("sends events");
  if (edits)
    abilities.emplace_back(type.find("addChildren") ? "adds and removes children" : "takes set_ events");
  if (isPlaced(type)) abilities.emplace_back("transforms");
  if (type.deforms || type.name == "HAnimJoint" || type.name == "HAnimDisplacer")
    abilities.emplace_back("deforms");
  description.behaviour = fmt::format("{}", fmt::join(abilities, ", "));
  return description;
}

}  // namespace

std::vector<NodeDescription> describeNodes() {
  std::vector<NodeDescription> all;
  for (const auto& type : standardNodes().types()) all.push_back(describe(*type));
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return all;
}

NodeDescription describeNode(std::string_view name) {
  if (const NodeType* type = standardNodes().find(name)) return describe(*type);
  throw Error("there is no node type " + quote(name) + standardNodes().hint(name));
}

}  // namespace x3flow
