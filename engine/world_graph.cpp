// World: walking the scene graph, and editing it.
#include "engine/field_names.hpp"
#include "engine/hierarchy.hpp"
#include "engine/spelling.hpp"
#include "engine/world_state.hpp"

#include <fmt/core.h>

namespace x3flow {

const Scene& World::scene() const { return state_->settled().scene; }

NodeId World::node(std::string_view name) const {
  const std::vector<NodeId> nodes = matchNodes(state_->graph(), name);
  if (nodes.size() > 1) throw Error(quote(name) + " matches more than one node");
  return nodes.front();
}

std::string World::name(NodeId node) const {
  state_->graph().require(node);
  return state_->graph().pathOf(node);
}

const std::string& World::typeName(NodeId node) const {
  state_->graph().require(node);
  return state_->graph().typeOf(node).name;
}

std::vector<NodeId> World::roots() const { return state_->settled().graph().scopes.front().roots; }

std::vector<NodeId> World::children(NodeId node) const {
  state_->graph().require(node);
  std::vector<NodeId> children;
  appendChildren(state_->settled().fields, node, children);
  for (NodeId& child : children) child = state_->graph().resolve(child);
  std::erase(children, NodeId::null);
  return children;
}

NodeId World::addNode(std::string_view type, std::string_view name, const FieldValues& values) {
  const SceneGraph& graph = state_->graph();
  AddNode edit{NodeId(graph.nodes.size()), &graph.typeNamed(type), std::string(name)};
  if (type == "Inline" || type == "AnimationCurves" || type == "HAnimMotion" || type == "Script") {
    throw Error(fmt::format(
        "{} cannot be added by itself; load a scene that has one, and add that with addScene", type));
  }
  if (!name.empty() && findNode(graph, name) != NodeId::null)
    throw Error("a node is already named " + quote(name));
  for (const auto& [fieldName, value] : values) {
    const std::optional<FieldIndex> field = edit.type->find(fieldName);
    if (!field)
      throw Error(edit.type->name + " has no field " + quote(fieldName) + edit.type->hint(fieldName));
    const FieldInfo& info = edit.type->fields[*field];
    const auto fullName = [&] { return edit.type->name + '.' + info.name; };
    if (!isAuthored(info.access))
      throw Error(fmt::format("{} is {}, so it cannot be given a value", fullName(), nameOf(info.access)));
    // In C++ a time is a double like any other.
    const bool isTime = info.type == FieldType::SFTime && value.type() == FieldType::SFDouble;
    std::erase_if(edit.values, [&](const FieldValue& earlier) { return earlier.field == *field; });
    graph.requireFit(
        info,
        edit.values
            .emplace_back(FieldValue{*field, {}, isTime ? Value::of(value.as<double>(), info.type) : value})
            .value,
        fullName);
  }
  const NodeId node = edit.node;
  state_->edit().apply(std::move(edit));
  return node;
}

NodeId World::addScene(const Scene& scene, std::string_view name) {
  const NodeId owner = addNode("Group", name);
  state_->edit().apply(AddScene{owner, scene});
  return owner;
}

void World::addRoot(NodeId node) {
  state_->graph().require(node);
  state_->edit().apply(AddRoot{node});
}

void World::removeNode(NodeId node) {
  state_->graph().require(node);
  state_->edit().apply(RemoveNode{node});
  state_->dropShortcuts();
}

void World::addRoute(AnyField from, AnyField to) {
  const WorldState::Handle& output = (*state_)[from];
  const WorldState::Handle& input = (*state_)[to];
  if (!sends(output.info->access) || output.info->derivation != nullptr)
    throw Error(name(from) + " sends no events");
  if (!receives(input.info->access)) throw Error(name(to) + " takes no events");
  if (type(from) != type(to))
    throw Error(
        fmt::format("{} is {}, but {} is {}", name(from), nameOf(type(from)), name(to), nameOf(type(to))));
  state_->edit().apply(AddRoute{output.ref, input.ref});
}

void World::removeRoute(AnyField from, AnyField to) {
  const RemoveRoute edit{(*state_)[from].ref, (*state_)[to].ref};
  if (!state_->edit().hasRoute(edit.from, edit.to))
    throw Error("there is no ROUTE from " + name(from) + " to " + name(to));
  state_->edit().apply(edit);
}

}  // namespace x3flow
