#include "exporters/gltf/outline.hpp"

#include <fmt/core.h>

namespace x3flow::gltf {
namespace {

using Steps = std::vector<Recording::Step>;

/// The fields that hold what a node shows.
std::vector<std::string_view> shownFieldsOf(const NodeType& type) {
  if (type.isPrototype || type.isExtensible) return {};
  if (type.name == "HAnimHumanoid") return {"skeleton", "skin", "viewpoints"};
  if (type.name == "CADFace") return {"shape"};
  if (type.name == "LayerSet") return {"layers"};
  if (type.name == "GeoLOD") return {"rootNode"};
  if (type.name == "StaticGroup" || type.name == "ViewpointGroup" || type.find("addChildren"))
    return {"children"};
  return {};
}

bool isWritten(const NodeType& type) {
  return !shownFieldsOf(type).empty() || isStandard(type, "Inline") || isStandard(type, "Shape") ||
         isStandard(type, "Viewpoint");
}

/// What a user would miss of a node. Nothing for timers, interpolators and the like, whose work is in the
/// run.
std::string_view lossOf(const NodeType& type) {
  if (type.isPrototype || type.isPlaceholder) return {};
  const std::string_view name = type.name;
  if (name == "Anchor") return "is written as a group: its link is left out";
  if (name == "Billboard") return "faces the run's viewer: following any other is left out";
  if (name == "GeoLocation" || name == "GeoTransform" || name == "GeoLOD")
    return "is written as a group: its place on the globe is left out";
  if (name == "LayerSet" || name == "LayoutGroup" || name == "ScreenGroup")
    return "is written as a group: its place on the screen is left out";
  if (name == "Script" || (name.ends_with("Sensor") && name != "TimeSensor" && name != "LoadSensor"))
    return "is left out, but for what it sent in this run; --events can play it";
  for (const std::string_view part :
       {"Background", "ClipPlane", "Collidable", "Fog", "GeoViewpoint", "Light", "NurbsSet", "OrthoViewpoint",
        "ParticleSystem", "Projector", "RigidBody", "Sound", "VolumeData"}) {
    if (name.find(part) != std::string_view::npos) return "is left out";
  }
  return {};
}

/// Calls `visit(frame, a, b)` for each frame in which either changes.
template <class Visitor>
void forEachChange(const Steps& a, const Steps& b, const Visitor& visit) {
  const auto nextFrame = [](const Steps& steps, std::size_t i) {
    return i + 1 < steps.size() ? steps[i + 1].frame : none;
  };
  std::size_t i = 0;
  std::size_t j = 0;
  for (Frame frame = 0; frame != none; frame = std::min(nextFrame(a, i), nextFrame(b, j))) {
    if (nextFrame(a, i) == frame) ++i;
    if (nextFrame(b, j) == frame) ++j;
    visit(frame, a[i].value, b[j].value);
  }
}

}  // namespace

Outline::Outline(Recording& recording, List<NodeId> roots) : recording_(recording) {
  std::vector<Path> pending;
  appendShown({{0, Value::of(roots)}}, pending);
  std::reverse(pending.begin(), pending.end());
  std::unordered_map<NodeId, Group> groups;
  std::uint32_t deepest = none;
  while (!pending.empty()) {
    const Path path = pending.back();
    pending.pop_back();
    for (; deepest != path.parent; deepest = paths_[deepest].parent)
      groups.at(paths_[deepest].node).isOnPath = false;
    const auto [entry, isNew] = groups.try_emplace(path.node);
    Group& group = entry->second;
    if (isNew) group.children = childrenOf(path.node);
    if (std::exchange(group.isOnPath, true)) {
      recording.warn(path.node, "came to hold itself: that path is left out");
      continue;
    }
    deepest = static_cast<std::uint32_t>(paths_.size());
    paths_.push_back(path);
    if (paths_.size() - groups.size() > mostCopies) {
      const SceneGraph& graph = recording.graphOf(path.node);
      graph.sources.fail(
          graph[path.node].place,
          fmt::format("glTF needs a copy of a node for each path to it, and USE makes more than "
                      "the limit of {} copies",
                      mostCopies));
    }
    for (auto child = group.children.rbegin(); child != group.children.rend(); ++child)
      pending.emplace_back(*child).parent = deepest;
  }
}

std::vector<Outline::Path> Outline::childrenOf(NodeId node) {
  std::vector<Path> children;
  if (recording_.is(node, "Inline")) {
    appendShown(recording_.contents(node), children);
  } else if (choosesChild(recording_.typeOf(node))) {
    appendShown(choicesOf(node), children);
  } else {
    for (const std::string_view field : shownFieldsOf(recording_.typeOf(node)))
      appendShown(recording_.steps(node, field), children, field == "skin");
  }
  return children;
}

std::vector<Recording::Step> Outline::choicesOf(NodeId node) {
  // The viewer of the file may come closer than the run's did.
  const bool isLod = recording_.is(node, "LOD");
  const Steps lists = recording_.steps(node, "children");
  Steps chosen;
  std::unordered_set<NodeId> unchosen;
  for (const Recording::Step& list : lists)
    unchosen.insert(list.value.view<NodeId>().begin(), list.value.view<NodeId>().end());
  forEachChange(
      lists,
      isLod ? Steps{{0, Value::of(0)}} : recording_.steps(node, choiceFieldOf(recording_.typeOf(node))),
      [&](Frame frame, const Value& list, const Value& choice) {
        const auto index = static_cast<std::size_t>(choice.as<std::int32_t>());
        const NodeId child = index < list.size() ? list.view<NodeId>()[index] : NodeId::null;
        unchosen.erase(child);
        chosen.push_back({frame, Value::of(child)});
      });
  if (!unchosen.empty()) {
    recording_.warn(node,
                    fmt::format("{}: {} of its children {} left out",
                                isLod ? "is written at its finest level" : "is written as this run showed it",
                                unchosen.size(), unchosen.size() == 1 ? "is" : "are"));
  }
  return chosen;
}

bool Outline::admits(NodeId node, bool takesGeometry) {
  if (node == NodeId::null) return false;
  const NodeType& type = recording_.typeOf(node);
  if (isGeometry(type)) {
    if (!takesGeometry) recording_.warn(node, "is left out: it is in no Shape");
    return takesGeometry;
  }
  if (const std::string_view loss = lossOf(type); !loss.empty()) recording_.warn(node, loss);
  return isWritten(type);
}

void Outline::appendShown(const Steps& lists, std::vector<Path>& paths, bool takesGeometry) {
  std::vector<Child> children;
  // A list may hold a node several times, so a child is a node and which of those it is.
  std::map<std::pair<NodeId, std::size_t>, std::size_t> places;
  for (std::size_t step = 0; step < lists.size(); ++step) {
    std::unordered_map<NodeId, std::size_t> repeats;
    for (const NodeId listed : lists[step].value.view<NodeId>()) {
      if (!admits(recording_.standsFor(listed), takesGeometry)) continue;
      const auto [place, isNew] = places.try_emplace({listed, repeats[listed]++}, children.size());
      if (isNew) children.push_back({listed, {}});
      Toggles& toggles = children[place->second].toggles;
      if (!toggles.empty() && toggles.back() == lists[step].frame) {
        toggles.pop_back();
      } else {
        toggles.push_back(lists[step].frame);
      }
      if (step + 1 < lists.size()) toggles.push_back(lists[step + 1].frame);
    }
  }
  for (const Child& child : children) {
    const NodeId node = recording_.standsFor(child.listed);
    const Toggles toggles = whileVisible(node, child.toggles);
    if (toggles.empty()) {
      recording_.warn(node, "is left out: it is never visible");
    } else {
      paths.push_back({child.listed, node, none, scaleOf(toggles)});
    }
  }
}

const Curve* Outline::scaleOf(const Toggles& toggles) {
  if (toggles.back() == 0) return nullptr;
  const auto [entry, isNew] = curves_.try_emplace(toggles, glm::vec4(0));
  Curve& scale = entry->second;
  if (!isNew) return &scale;
  for (std::size_t i = 0; i < toggles.size(); ++i) scale.add(toggles[i], glm::vec4(i % 2 == 0 ? 1 : 0), true);
  scale.finish();
  return &scale;
}

Outline::Toggles Outline::whileVisible(NodeId node, const Toggles& toggles) {
  if (!recording_.typeOf(node).find("visible")) return toggles;
  Steps listed;
  if (toggles.front() != 0) listed.push_back({0, Value::of(false)});
  for (std::size_t i = 0; i < toggles.size(); ++i) listed.push_back({toggles[i], Value::of(i % 2 == 0)});
  Toggles both;
  forEachChange(listed, recording_.steps(node, "visible"), [&](Frame frame, const Value& a, const Value& b) {
    if ((a.as<bool>() && b.as<bool>()) != (both.size() % 2 == 1)) both.push_back(frame);
  });
  return both;
}

}  // namespace x3flow::gltf
