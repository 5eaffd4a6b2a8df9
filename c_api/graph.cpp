// The C API: walking and editing the scene graph.
#include "c_api/boundary.hpp"
#include "engine/spelling.hpp"
#include "engine/world_state.hpp"
#include "parsers/lines.hpp"

using namespace x3flow;
using namespace x3flow::c;

struct x3flow_instances {
  Instances instances;
};

namespace {

static_assert(sizeof(x3flow_instance) == sizeof(Instance));

template <class Action>
x3flow_node guardedNode(const Action& action) noexcept {
  return guarded([&] { return indexOf(action()); }, x3flow_node{X3FLOW_NO_NODE});
}

const char* orEmpty(const char* text) { return text != nullptr ? text : ""; }

FieldValues readFields(const World& world, const NodeType& type, std::string_view text) {
  return Line::readWhole(text, type.name, [&](Line& line) {
    FieldValues values;
    while (!line.in.atEnd()) {
      const std::string name = line.name("a field's name");
      const std::optional<FieldIndex> field = type.find(name);
      if (!field) throw Error(type.name + " has no field " + quote(name) + type.hint(name));
      values.emplace_back(name, line.fixedValue(type.fields[*field].type, world));
    }
    return values;
  });
}

}  // namespace

x3flow_node x3flow_find_node(x3flow_world* world, const char* name) {
  return guardedNode([&] { return worldOf(world).node(given(name)); });
}

const char* x3flow_node_name(x3flow_world* world, x3flow_node node) {
  return guardedText([&] { return worldOf(world).name(NodeId{node}); });
}

const char* x3flow_node_type(x3flow_world* world, x3flow_node node) {
  return guardedText([&] { return worldOf(world).typeName(NodeId{node}); });
}

bool x3flow_children(x3flow_world* world, x3flow_node node, const x3flow_node** children, size_t* count) {
  return guarded([&] {
    const World& of = worldOf(world);
    world->children = node == X3FLOW_NO_NODE ? of.roots() : of.children(NodeId{node});
    *given(children) = reinterpret_cast<const x3flow_node*>(world->children.data());
    *given(count) = world->children.size();
  });
}

x3flow_node x3flow_add_node(x3flow_world* world, const char* type, const char* name, const char* fields) {
  return guardedNode([&] {
    World& to = worldOf(world);
    return to.addNode(given(type), orEmpty(name),
                      readFields(to, WorldState::of(to).graph().typeNamed(given(type)), orEmpty(fields)));
  });
}

x3flow_node x3flow_add_scene(x3flow_world* world, const x3flow_scene* scene, const char* name) {
  return guardedNode([&] { return worldOf(world).addScene(given(scene)->scene, orEmpty(name)); });
}

bool x3flow_add_root(x3flow_world* world, x3flow_node node) {
  return guarded([&] { worldOf(world).addRoot(NodeId{node}); });
}

bool x3flow_remove_node(x3flow_world* world, x3flow_node node) {
  return guarded([&] { worldOf(world).removeNode(NodeId{node}); });
}

bool x3flow_add_route(x3flow_world* world, x3flow_field from, x3flow_field to) {
  return guarded([&] { worldOf(world).addRoute(fieldOf(from), fieldOf(to)); });
}

bool x3flow_remove_route(x3flow_world* world, x3flow_field from, x3flow_field to) {
  return guarded([&] { worldOf(world).removeRoute(fieldOf(from), fieldOf(to)); });
}

x3flow_instances* x3flow_instances_new(x3flow_world* world) {
  return made<x3flow_instances>([&] { return Instances(worldOf(world)); });
}

bool x3flow_instances_update(x3flow_instances* instances, x3flow_instance_list* list) {
  return guarded([&] {
    Instances& own = given(instances)->instances;
    x3flow_instance_list& result = *given(list);
    const bool isNew = own.update();
    result = {reinterpret_cast<const x3flow_instance*>(own.all().data()),
              reinterpret_cast<const float*>(own.matrices().data()),
              own.all().size(),
              own.moved().data(),
              own.moved().size(),
              isNew};
  });
}

void x3flow_instances_free(x3flow_instances* instances) { delete instances; }
