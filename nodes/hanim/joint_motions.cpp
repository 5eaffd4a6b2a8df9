#include "nodes/hanim/joint_motions.hpp"

#include <x3flow/detail/reactions.hpp>
#include "engine/hierarchy.hpp"
#include "nodes/hanim/channels.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

/// Between one motion and one joint of one humanoid.
struct JointMotion {
  In<List<Vec4f>> pose;
  In<std::string> joints;
  InOut<List<bool>> motionsEnabled;
  Init<std::string> name;
  Init<std::int32_t> place, group;
  Init<Vec3f> rest;
  Out<Vec3f> translation;
  Out<Turn> rotation;

  void declare(Ports& port) {
    port("pose", pose);
    port("joints", joints);
    port("motionsEnabled", motionsEnabled);
    port("name", name);
    port("place", place);
    port("group", group);
    port("rest", rest);
    port("translation", translation);
    port("rotation", rotation);
  }

  void react(Tick& /*tick*/) const {
    for (const std::string& text : joints.events()) {
      const std::vector<std::string_view> names = wordsOf(text);
      const auto found = std::find(names.begin(), names.end(), *name);
      group.preset(found == names.end() ? -1 : static_cast<std::int32_t>(found - names.begin()));
    }
    const List<Vec4f> all = pose.last().value_or(List<Vec4f>());
    const auto index = static_cast<std::size_t>(*group);
    if (index >= all.size() / 2 || !allows(*motionsEnabled, static_cast<std::size_t>(*place))) return;
    const Vec4f& position = all[2 * index];
    if (const auto axes = static_cast<unsigned>(position.w); axes != 0) {
      translation.send({(axes & 1U) != 0 ? position.x : (*rest).x, (axes & 2U) != 0 ? position.y : (*rest).y,
                        (axes & 4U) != 0 ? position.z : (*rest).z});
    }
    if (all[2 * index + 1] != Vec4f{}) rotation.send(Turn::computed(all[2 * index + 1]));
  }
};

const NodeType& jointMotionType() {
  static const NodeType made = [] {
    NodeType type("JointMotion");
    for (const PortInfo& port : behaviourOf<JointMotion>().ports)
      type.add({std::string(port.name), port.type, port.access, Value(port.type)});
    type.attach(behaviourOf<JointMotion>());
    return type;
  }();
  return made;
}

}  // namespace

void connectMotions(Helpers& helpers) {
  const SceneGraph& graph = helpers.graph;
  const NodeId humanoid = helpers.node;
  const Value motions = helpers.value(humanoid, "motions");
  if (motions.size() == 0) return;
  NameMap<NodeId> joints;
  forEachWrittenBelow(graph, helpers.value(humanoid, "skeleton").view<NodeId>(), [&](NodeId node) {
    if (isStandard(graph.typeOf(node), "HAnimJoint"))
      joints.emplace(helpers.value(node, "name").as<std::string>(), node);
  });

  struct Binding {
    NodeId motion, joint;
    std::int32_t place, group;
  };
  std::vector<Binding> bindings;
  constexpr std::int32_t shared = std::numeric_limits<std::int32_t>::max();
  const Value allowed = helpers.value(humanoid, "motionsEnabled");
  for (std::int32_t place = 0; std::cmp_less(place, motions.size()); ++place) {
    const NodeId motion = graph.standsFor(motions.view<NodeId>()[place]);
    if (!isStandard(graph.typeOf(motion), "HAnimMotion")) continue;
    // A humanoid stops the clock of a motion only if it has that to itself.
    if (helpers.value(motion, "@place").as<std::int32_t>() < 0) {
      helpers.give(motion, {{"@place", Value::of(place)}, {"@motionsEnabled", allowed}});
      helpers.route(humanoid, "motionsEnabled", motion, "@motionsEnabled");
    } else if (helpers.value(motion, "@place").as<std::int32_t>() != shared) {
      helpers.give(motion, {{"@place", Value::of(shared)}});
    }
    const auto names = helpers.value(motion, "joints").as<std::string>();
    std::int32_t group = 0;
    for (const std::string_view name : wordsOf(names)) {
      if (const auto joint = joints.find(name); joint != joints.end()) {
        bindings.push_back({motion, joint->second, place, group});
      } else if (name != "IGNORED") {
        Spelling spelling(name);
        for (auto known = joints.begin(); known != joints.end() && helpers.sources().worthSuggesting();
             ++known)
          spelling.consider(known->first);
        helpers.sources().warn(Problem::noBehaviour, graph[motion].place,
                               fmt::format("{} has no joint named {} for this motion to move{}",
                                           graph.pathOf(humanoid), quote(name), spelling.hint()));
      }
      ++group;
    }
    // Events will have to say which joints are meant.
    for (const auto& [name, joint] :
         group == 0 ? std::map(joints.begin(), joints.end()) : std::map<std::string, NodeId>())
      bindings.push_back({motion, joint, place, -1});
  }

  helpers.reserve(bindings.size());
  for (const auto& [motion, joint, place, group] : bindings) {
    const NodeId helper = helpers.add(jointMotionType(), {{"name", helpers.value(joint, "name")},
                                                          {"rest", helpers.value(joint, "translation")},
                                                          {"place", Value::of(place)},
                                                          {"group", Value::of(group)},
                                                          {"motionsEnabled", allowed}});
    helpers.route(humanoid, "motionsEnabled", helper, "motionsEnabled");
    helpers.route(motion, "joints", helper, "joints");
    helpers.route(motion, "@pose", helper, "pose");
    for (const char* field : {"translation", "rotation"}) helpers.route(helper, field, joint, field);
  }
}

}  // namespace x3flow
