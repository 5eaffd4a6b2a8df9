#include <x3flow/detail/node_type.hpp>

#include "engine/fields.hpp"
#include "engine/spelling.hpp"

namespace x3flow {
namespace {

constexpr std::string_view setPrefix = "set_";
constexpr std::string_view changedSuffix = "_changed";

}  // namespace

FieldIndex NodeType::add(FieldInfo field) {
  const auto index = static_cast<FieldIndex>(fields.size());
  index_.insert_or_assign(field.name, index);
  deforms |= field.derivation != nullptr && field.derivation->isDeformation;
  fields.push_back(std::move(field));
  return index;
}

void NodeType::attach(const Behaviour& attached) {
  behaviour = &attached;
  portFields.clear();
  for (const PortInfo& port : attached.ports) {
    const std::optional<FieldIndex> index = find(port.name);
    if (index && representationOf(fields[*index].type) == port.type) {
      fields[*index].port = static_cast<PortIndex>(portFields.size());
    } else if (!port.name.empty()) {
      throw Error(name + " has no " + nameOf(port.type) + " field " + quote(port.name));
    }
    portFields.push_back(index);
  }
}

std::optional<FieldIndex> NodeType::find(std::string_view fieldName) const {
  const auto found = index_.find(fieldName);
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<FieldIndex> NodeType::findInput(std::string_view fieldName) const {
  const auto fits = [&](std::optional<FieldIndex> index) { return index && receives(fields[*index].access); };
  if (const auto index = find(fieldName); fits(index)) return index;
  const auto other = fieldName.starts_with(setPrefix) ? find(fieldName.substr(setPrefix.size()))
                                                      : find(std::string(setPrefix).append(fieldName));
  return fits(other) ? other : std::nullopt;
}

std::optional<FieldIndex> NodeType::findOutput(std::string_view fieldName) const {
  const auto fits = [&](std::optional<FieldIndex> index) {
    return index && sends(fields[*index].access) && fields[*index].derivation == nullptr;
  };
  if (const auto index = find(fieldName); fits(index)) return index;
  const auto other = fieldName.ends_with(changedSuffix)
                         ? find(fieldName.substr(0, fieldName.size() - changedSuffix.size()))
                         : find(std::string(fieldName).append(changedSuffix));
  return fits(other) ? other : std::nullopt;
}

std::optional<FieldIndex> NodeType::findAny(std::string_view fieldName) const {
  if (const auto index = find(fieldName)) return index;
  if (const auto index = findInput(fieldName)) return index;
  return findOutput(fieldName);
}

std::string NodeType::hint(std::string_view misspelt) const {
  Spelling spelling(misspelt);
  for (const FieldInfo& field : fields) {
    spelling.consider(field.name);
    if (field.access != Access::inputOutput) continue;
    spelling.consider(std::string(setPrefix).append(field.name));
    spelling.consider(std::string(field.name).append(changedSuffix));
  }
  return spelling.hint();
}

NodeType& Registry::add(std::string name) {
  NodeType& type = *types_.emplace_back(std::make_unique<NodeType>(std::move(name)));
  byName_.insert_or_assign(type.name, &type);
  return type;
}

const NodeType* Registry::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

std::string Registry::hint(std::string_view misspelt) const {
  Spelling spelling(misspelt);
  for (const auto& type : types_) spelling.consider(type->name);
  return spelling.hint();
}

NodeType& Registry::at(std::string_view name) { return *byName_.at(std::string(name)); }

}  // namespace x3flow
