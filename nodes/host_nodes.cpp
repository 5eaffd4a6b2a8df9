#include <x3flow/host_nodes.hpp>

#include "engine/spelling.hpp"
#include "nodes/standard.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

// Each type gets a behaviour of its own, since the nodes of one behaviour share the types of their fields.
void bindPorts(NodeType& type, const Behaviour& behaviour) {
  if (behaviour.ports.size() >= noPort)
    throw Error(fmt::format("a node can have at most {} ports", noPort - 1));
  type.hostBehaviour = std::make_shared<const Behaviour>(behaviour);
  type.attach(*type.hostBehaviour);
  for (std::size_t i = 0; i < behaviour.ports.size(); ++i) {
    const PortInfo& port = behaviour.ports[i];
    if (port.name.empty()) continue;
    const FieldInfo& field = type.fields[type.portFields[i].value()];
    if (field.port != i) throw Error("two ports are named " + quote(port.name));
    if (field.access != port.access)
      throw Error(fmt::format("{}.{} is {}, but its port is {}", type.name, field.name, nameOf(field.access),
                              nameOf(port.access)));
  }
}

NodeType interfaceOf(const std::string& name, const Behaviour& behaviour) {
  if (const NodeType* standard = standardNodes().find(name)) {
    if (standard->behaviour != nullptr || standard->sense != 0 || standard->isExtensible)
      throw Error(name + " is a standard node whose behaviour cannot be replaced");
    return *standard;
  }
  NodeType type(name);
  addCommonFields(type);
  for (const PortInfo& port : behaviour.ports) {
    const FieldType fieldType = port.type == FieldType::SFDouble ? FieldType::SFTime : port.type;
    if (!port.name.empty())
      type.add({std::string(port.name), fieldType, port.access, Value(fieldType), true});
  }
  return type;
}

}  // namespace

void NodeTypes::addType(const std::string& name, const Behaviour& behaviour, const FieldValues& defaults) {
  if (types_.contains(name)) throw Error("there is already a node type " + quote(name));
  const auto type = std::make_shared<NodeType>(interfaceOf(name, behaviour));
  for (const auto& [fieldName, value] : defaults) {
    const std::optional<FieldIndex> index = type->find(fieldName);
    if (!index) throw Error(name + " has no field " + quote(fieldName) + type->hint(fieldName));
    FieldInfo& field = type->fields[*index];
    if (representationOf(value.type()) != representationOf(field.type) || !value.isFinite() ||
        scalarOf(field.type) == Scalar::Node) {
      throw Error(fmt::format("this {} cannot be the default of {}.{}, which is {}", nameOf(value.type()),
                              name, fieldName, nameOf(field.type)));
    }
    field.type = value.type();
    field.initial = value;
  }
  bindPorts(*type, behaviour);
  types_.emplace(name, type);
}

void NodeTypes::addScript(const std::string& name, Behaviour behaviour) {
  if (!scripts_.emplace(name, std::move(behaviour)).second)
    throw Error("a behaviour is already attached to " + quote(name));
}

void NodeTypes::attachTo(NodeType& script, std::string_view name) const {
  if (const auto found = scripts_.find(name); found != scripts_.end()) bindPorts(script, found->second);
}

}  // namespace x3flow
