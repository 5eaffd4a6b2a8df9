#include "nodes/sensors/paths.hpp"

#include "engine/hierarchy.hpp"

namespace x3flow {
namespace {

std::int32_t levelOf(List<float> ranges, double distance) {
  const auto level =
      std::find_if(ranges.begin(), ranges.end(), [&](float range) { return distance < range; });
  return static_cast<std::int32_t>(level - ranges.begin());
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

Paths::Paths(const Fields& fields, List<NodeId> targets) : fields_(fields) {
  const std::vector<bool> isOnPath = findAncestors(targets);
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
  controls_.resize(steps_.size());
}

std::vector<bool> Paths::findAncestors(List<NodeId> targets) {
  const std::size_t count = fields_.graph().nodes.size();
  parents_.assign(count, NodeId::null);
  std::vector<bool> seen(count);
  std::unordered_multimap<NodeId, NodeId> otherParents;
  walk(fields_, fields_.graph().scopes.front().roots, [&](NodeId node, NodeId parent) {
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

void Paths::dropStaleTaps() {
  if (std::exchange(revision_, fields_.revision()) == fields_.revision()) return;
  placements_ = {};
  inputs_.clear();
}

void Paths::tapControls(NodeId node, Controls& controls) {
  using Kind = Controls::Kind;
  const NodeType& type = fields_.graph().typeOf(node);
  const auto input = [&](std::string_view name) { return inputs_.add(fields_.tap(node, name)); };
  const auto controlBy = [&](Kind kind, std::string_view name) {
    controls.kind = kind;
    controls.control = input(name);
  };
  if (!type.isPrototype && type.find("bboxDisplay")) controls.visible = input("visible");
  if (isStandard(type, "Switch") || isStandard(type, "FrameAnimation"))
    controlBy(Kind::choice, choiceFieldOf(type));
  if (isStandard(type, "Billboard")) controlBy(Kind::billboard, "axisOfRotation");
  if (isStandard(type, "LOD")) {
    controlBy(Kind::lod, "center");
    controls.range = input("range");
    controls.lastLevel =
        std::max(static_cast<std::int32_t>(fields_.get<List<NodeId>>(node, "children").size()) - 1, 0);
  }
  controls.placement = placements_.add(fields_, controls.kind == Kind::billboard ? NodeId::null : node);
}

const Paths::Controls& Paths::refresh(std::uint32_t index) {
  Controls& controls = controls_[index];
  const bool isNew = std::exchange(controls.revision, revision_) != revision_;
  if (isNew) tapControls(steps_[index].node, controls);
  if (isNew || placements_.refresh(fields_, controls.placement, controls.readAt))
    controls.local = matrixOf(placements_[controls.placement]);
  controls.readAt = settledStamp(fields_);
  return controls;
}

glm::dmat4 Paths::plainMatrixOf(NodeId node) {
  dropStaleTaps();
  glm::dmat4 matrix(1);
  const List<std::uint32_t> instances = instancesOf(node);
  for (std::uint32_t i = instances.empty() ? none : instances[0]; i != none; i = steps_[i].parent)
    matrix = refresh(i).local * matrix;
  return matrix;
}

void Paths::update(const glm::dmat4& viewer) {
  dropStaleTaps();
  viewer_ = viewer;
  ++updates_;
}

// Up to the first ancestor that is right already, and down again.
void Paths::workOut(std::uint32_t index) {
  using Kind = Controls::Kind;
  for (; index != none && std::exchange(controls_[index].update, updates_) != updates_;
       index = steps_[index].parent)
    stale_.push_back(index);
  for (; !stale_.empty(); stale_.pop_back()) {
    Step& step = steps_[stale_.back()];
    const Controls& controls = refresh(stale_.back());
    step.matrix = controls.local;
    step.isShown = !controls.visible || fields_.get<bool>(*controls.visible);
    if (step.parent != none) {
      const Step& parent = steps_[step.parent];
      step.matrix = parent.matrix * step.matrix;
      step.isShown = step.isShown && parent.isShown && (step.choice < 0 || step.choice == parent.chosen);
    }
    if (controls.kind == Kind::choice) step.chosen = fields_.get<std::int32_t>(controls.control);
    if (controls.kind == Kind::lod) {
      const double distance = glm::distance(movePoint(glm::affineInverse(step.matrix), viewer_[3]),
                                            toVector(fields_.get<Vec3f>(controls.control)));
      step.chosen = std::min(levelOf(fields_.get<List<float>>(controls.range), distance), controls.lastLevel);
    }
    if (controls.kind == Kind::billboard) {
      step.facing =
          facingOf(toVector(fields_.get<Vec3f>(controls.control)), glm::affineInverse(step.matrix) * viewer_);
      step.matrix *= glm::mat4_cast(step.facing);
    }
  }
}

List<std::uint32_t> Paths::instancesOf(NodeId node) const {
  const auto found = instances_.find(node);
  return found == instances_.end() ? List<std::uint32_t>() : found->second;
}

const Paths::Step* Paths::bestOf(NodeId node) {
  const List<std::uint32_t> instances = instancesOf(node);
  const auto shown =
      std::find_if(instances.begin(), instances.end(), [&](std::uint32_t i) { return (*this)[i].isShown; });
  return instances.empty() ? nullptr : &steps_[shown != instances.end() ? *shown : instances[0]];
}

}  // namespace x3flow
