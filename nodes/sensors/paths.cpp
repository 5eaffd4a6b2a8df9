#include "nodes/sensors/paths.hpp"

#include "engine/hierarchy.hpp"

namespace x3flow {
namespace {

std::int32_t levelOf(const Fields& fields, NodeId lod, const glm::dvec3& viewer) {
  const double distance = glm::distance(viewer, toVector(fields.get<Vec3f>(lod, "center")));
  const auto ranges = fields.get<List<float>>(lod, "range");
  const auto level =
      std::find_if(ranges.begin(), ranges.end(), [&](float range) { return distance < range; }) -
      ranges.begin();
  const auto last = std::ssize(fields.get<List<NodeId>>(lod, "children")) - 1;
  return static_cast<std::int32_t>(std::max<std::ptrdiff_t>(std::min(level, last), 0));
}

/// Turns +Z toward the viewer, about the axis; or without one, also +Y to the viewer's up (23.4.1).
glm::dquat facingOf(glm::dvec3 axis, const glm::dmat4& viewer) {
  const glm::dvec3 toViewer = viewer[3];
  glm::dquat facing;
  if (axis == glm::dvec3(0)) {
    facing = orientationOf({viewer[0], viewer[1], glm::dvec4(toViewer, 0), viewer[3]});
  } else {
    axis = glm::normalize(axis);
    const glm::dvec3 from = glm::dvec3(0, 0, 1) - axis * axis.z;
    facing = glm::angleAxis(std::atan2(glm::dot(axis, glm::cross(from, toViewer)), glm::dot(from, toViewer)),
                            axis);
  }
  return std::isfinite(facing.w) ? facing : glm::dquat(1, 0, 0, 0);
}

}  // namespace

Paths::Paths(const Fields& fields, List<NodeId> targets) {
  const std::vector<bool> isOnPath = findAncestors(fields, targets);
  std::vector<Step> pending;
  const auto pushAll = [&](List<NodeId> children, std::uint32_t parent, bool areChoices) {
    for (auto i = static_cast<std::int32_t>(children.size()); i-- > 0;) {
      if (children[i] != NodeId::null && isOnPath[indexOf(children[i])])
        pending.push_back({children[i], parent, areChoices ? i : -1});
    }
  };
  pushAll(fields.graph().scopes.front().roots, none, false);
  for (std::vector<NodeId> children; !pending.empty(); children.clear()) {
    const Step step = pending.back();
    pending.pop_back();
    std::vector<std::uint32_t>& instances = instances_[step.node];
    if (instances.size() == mostInstances) continue;
    instances.push_back(static_cast<std::uint32_t>(steps_.size()));
    steps_.push_back(step);
    appendShownChildren(fields, step.node, children);
    pushAll(children, instances.back(), choosesChild(fields.graph().typeOf(step.node)));
  }
}

std::vector<bool> Paths::findAncestors(const Fields& fields, List<NodeId> targets) {
  const std::size_t count = fields.graph().nodes.size();
  parents_.assign(count, NodeId::null);
  std::vector<bool> seen(count);
  std::unordered_multimap<NodeId, NodeId> otherParents;
  walk(fields, fields.graph().scopes.front().roots, [&](NodeId node, NodeId parent) {
    if (seen[indexOf(node)]) {
      otherParents.emplace(node, parent);
      return false;
    }
    seen[indexOf(node)] = true;
    parents_[indexOf(node)] = parent;
    return true;
  });

  std::vector<bool> isOnPath(count);
  for (std::vector<NodeId> pending(targets.begin(), targets.end()); !pending.empty();) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (node == NodeId::null || isOnPath[indexOf(node)]) continue;
    isOnPath[indexOf(node)] = true;
    pending.push_back(parentOf(node));
    for (auto [other, end] = otherParents.equal_range(node); other != end; ++other)
      pending.push_back(other->second);
  }
  return isOnPath;
}

void Paths::tapControls(const Fields& fields) {
  using Kind = Controls::Kind;
  placements_ = {};
  inputs_.clear();
  controls_.assign(steps_.size(), {});
  for (std::uint32_t i = 0; i < steps_.size(); ++i) {
    const NodeId node = steps_[i].node;
    const NodeType& type = fields.graph().typeOf(node);
    const auto input = [&](std::string_view name) { return inputs_.add(fields.tap(node, name)); };
    Controls& controls = controls_[i];
    if (!type.isPrototype && type.find("bboxDisplay")) controls.visible = input("visible");
    if (isStandard(type, "LOD")) controls.kind = Kind::lod;
    if (isStandard(type, "Switch")) controls = {Kind::choice, input("whichChoice"), controls.visible};
    if (isStandard(type, "FrameAnimation"))
      controls = {Kind::choice, input("whichChoice_changed"), controls.visible};
    if (isStandard(type, "Billboard"))
      controls = {Kind::billboard, input("axisOfRotation"), controls.visible};
    placements_.add(fields, controls.kind == Kind::billboard ? NodeId::null : node);
    controls.local = matrixOf(placements_[i]);
  }
  revision_ = fields.revision();
}

void Paths::refresh(const Fields& fields) {
  if (revision_ != fields.revision()) {
    tapControls(fields);
  } else {
    for (std::uint32_t i = 0; i < steps_.size(); ++i) {
      if (placements_.refresh(fields, i, readAt_)) controls_[i].local = matrixOf(placements_[i]);
    }
  }
  readAt_ = settledStamp(fields);
}

glm::dmat4 Paths::plainMatrixOf(const Fields& fields, NodeId node) {
  refresh(fields);
  glm::dmat4 matrix(1);
  const List<std::uint32_t> instances = instancesOf(node);
  for (std::uint32_t i = instances.empty() ? none : instances[0]; i != none; i = steps_[i].parent) {
    matrix = controls_[i].local * matrix;
  }
  return matrix;
}

void Paths::update(const Fields& fields, const glm::dmat4& viewer) {
  using Kind = Controls::Kind;
  refresh(fields);
  for (std::uint32_t i = 0; i < steps_.size(); ++i) {
    Step& step = steps_[i];
    const Controls& controls = controls_[i];
    step.matrix = controls.local;
    step.isShown = !controls.visible || fields.get<bool>(*controls.visible);
    if (step.parent != none) {
      const Step& parent = steps_[step.parent];
      step.matrix = parent.matrix * step.matrix;
      step.isShown = step.isShown && parent.isShown && (step.choice < 0 || step.choice == parent.chosen);
    }
    if (controls.kind == Kind::choice) step.chosen = fields.get<std::int32_t>(controls.control);
    if (controls.kind == Kind::lod)
      step.chosen = levelOf(fields, step.node, glm::inverse(step.matrix) * viewer[3]);
    if (controls.kind == Kind::billboard) {
      step.facing =
          facingOf(toVector(fields.get<Vec3f>(controls.control)), glm::inverse(step.matrix) * viewer);
      step.matrix *= glm::mat4_cast(step.facing);
    }
  }
}

List<std::uint32_t> Paths::instancesOf(NodeId node) const {
  const auto found = instances_.find(node);
  return found == instances_.end() ? List<std::uint32_t>() : found->second;
}

const Paths::Step* Paths::bestOf(NodeId node) const {
  const List<std::uint32_t> instances = instancesOf(node);
  const auto shown =
      std::find_if(instances.begin(), instances.end(), [&](std::uint32_t i) { return steps_[i].isShown; });
  return instances.empty() ? nullptr : &steps_[shown != instances.end() ? *shown : instances[0]];
}

}  // namespace x3flow
