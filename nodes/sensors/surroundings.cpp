#include "nodes/sensors/surroundings.hpp"

#include "nodes/bindables.hpp"

#include <numbers>

namespace x3flow {
namespace {

constexpr float defaultFieldOfView = std::numbers::pi_v<float> / 4;

NodeId targetOf(const Fields& fields, NodeId sensor) {
  return fields.graph().standsFor(fields.get<NodeId>(sensor, "targetObject"));
}

/// A GeoViewpoint's fields are geographic, so it leaves the viewer where it is by default.
bool hasPlainPose(const SceneGraph& graph, NodeId viewpoint) {
  return viewpoint != NodeId::null && graph.typeOf(viewpoint).name != "GeoViewpoint";
}

/// Errs toward true, as the standard allows (22.4.3).
bool isInView(const Box& box, const glm::dmat4& toEye, const Viewer& viewer) {
  const double angle = viewer.fieldOfView.value_or(0);
  const glm::dvec2 slope =
      std::tan(angle / 2) * glm::dvec2(std::max(viewer.aspect, 1.0F), std::max(1 / viewer.aspect, 1.0F));
  const bool hasSides = angle > 0 && angle < std::numbers::pi;
  unsigned allOutside = hasSides ? 0b11111 : 0b1;
  for (unsigned i = 0; i < 8; ++i) {
    const glm::dvec3 p = movePoint(toEye, box.corner(i));
    const glm::dvec2 reach = slope * -p.z;
    allOutside &= (p.z > 0 ? 1U : 0U) | (p.x > reach.x ? 2U : 0U) | (p.x < -reach.x ? 4U : 0U) |
                  (p.y > reach.y ? 8U : 0U) | (p.y < -reach.y ? 16U : 0U);
  }
  return allOutside == 0;
}

}  // namespace

glm::dmat4 Surroundings::matrixOf(const Viewer& viewer) {
  return x3flow::matrixOf({.rotation = quaternionOf(viewer.orientation), .translation = viewer.position});
}

void Surroundings::prepare(Run& run) {
  const Fields& fields = run.fields;
  if (!paths_ || graphRevision_ != fields.graphRevision()) {
    std::vector<NodeId> targets = sensors_.viewpoints;
    for (const NodeId node : sensors_.environmental) {
      targets.push_back(node);
      if (senseOf(run.graph(), node) == Sense::transform) targets.push_back(targetOf(fields, node));
      // A first event on a field makes every tap stale, so all of those come at once.
      const std::vector<FieldInfo>& all = run.graph().typeOf(node).fields;
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].isSensed) run.fields.inlet({node, static_cast<FieldIndex>(i)});
      }
    }
    paths_.emplace(fields, targets);
    graphRevision_ = fields.graphRevision();
    revision_ = 0;
  }
  if (revision_ == fields.revision()) return;
  revision_ = fields.revision();
  isUnsettled_ = true;
  inputs_.clear();
  regions_.assign(sensors_.environmental.size(), {});
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    const NodeId node = sensors_.environmental[i];
    const auto input = [&](std::string_view name) { return inputs_.add(fields.tap(node, name)); };
    if (senseOf(run.graph(), node) < Sense::lod)
      regions_[i] = {input("enabled"), input("center"), input("size")};
    if (senseOf(run.graph(), node) == Sense::transform) regions_[i].target = targetOf(fields, node);
  }
  for (const NodeId node : sensors_.viewpoints) inputs_.add(fields.tap(node, "centerOfRotation"));
}

void Surroundings::followBinding(const Run& run) {
  const NodeId top =
      sensors_.viewpoints.empty() ? NodeId::null : topOfStack(run.cascade, sensors_.viewpoints.front());
  const bool isFirst = run.cascade.state().frames <= 1 && state_.viewpoint == NodeId::null;
  if (std::exchange(state_.viewpoint, top) == top || isFirst) return;
  if (top == NodeId::null || run.fields.get<bool>(top, "jump")) state_.isMoved = state_.isJustMoved;
}

Viewer Surroundings::viewer(Run& run) {
  followBinding(run);
  const NodeId bound = state_.viewpoint;
  const Fields& fields = run.fields;
  Viewer viewer = state_.isMoved ? state_.given : Viewer{.aspect = state_.given.aspect};
  if (!viewer.fieldOfView && bound == NodeId::null) viewer.fieldOfView = defaultFieldOfView;
  if (!viewer.fieldOfView && run.graph().typeOf(bound).name != "OrthoViewpoint") {
    viewer.fieldOfView = fields.get<float>(bound, "fieldOfView");
  }
  if (state_.isMoved || !hasPlainPose(run.graph(), bound)) return viewer;

  prepare(run);
  viewer.position = fields.get<Vec3f>(bound, "position");
  viewer.orientation = fields.get<Rotation>(bound, "orientation");
  const glm::dmat4 frame = paths_->plainMatrixOf(bound);
  if (frame == glm::dmat4(1)) return viewer;
  const glm::dmat4 pose = frame * matrixOf(viewer);
  viewer.position = fromVector<Vec3f>(pose[3]);
  if (const glm::dquat turn = orientationOf(pose); std::isfinite(turn.w))
    viewer.orientation = toRotation(turn);
  return viewer;
}

void Surroundings::sense(Run& run) {
  if (state_.isMoved) followBinding(run);
  if (sensors_.environmental.empty()) return;
  const Fields& fields = run.fields;
  prepare(run);
  const Viewer viewer = this->viewer(run);
  const bool areBoundsStale = bounds_.forgetIfChanged(fields, sensedAt_);
  if (!isUnsettled_ && sensedFrom_ == viewer && !inputs_.changedSince(fields, sensedAt_) &&
      !paths_->changedSince(sensedAt_) && !areBoundsStale)
    return;
  isUnsettled_ = false;
  sensedFrom_ = viewer;
  sensedAt_ = settledStamp(fields);

  const glm::dmat4 eye = matrixOf(viewer);
  const glm::dmat4 fromWorld = glm::inverse(eye);
  paths_->update(eye);
  // They are part of the bounds that a TransformSensor measures.
  if (turnBillboards(run)) bounds_.forgetIfChanged(fields, sensedAt_);
  for (std::size_t i = 0; i < sensors_.environmental.size(); ++i) {
    switch (const NodeId node = sensors_.environmental[i]; senseOf(run.graph(), node)) {
      case Sense::proximity: senseProximity(run, i, eye); break;
      case Sense::visibility: senseVisibility(run, i, viewer, fromWorld); break;
      case Sense::transform: senseTransform(run, i); break;
      case Sense::lod: senseLevel(run, node); break;
      default: break;
    }
  }
}

/// Nothing for a sensor that is off.
std::optional<Box> Surroundings::boxOf(const Fields& fields, std::size_t sensor) const {
  const Region& region = regions_[sensor];
  const glm::dvec3 size = toVector(fields.get<Vec3f>(region.size));
  if (!fields.get<bool>(region.enabled) || size.x == 0 || size.y == 0 || size.z == 0) return std::nullopt;
  // X_ITE's -1 -1 -1, for a sensor that is everywhere.
  const double everywhere = std::numeric_limits<float>::max();
  return Box::around(toVector(fields.get<Vec3f>(region.center)),
                     size == glm::dvec3(-1) ? glm::dvec3(everywhere) : glm::abs(size));
}

/// Says whether it entered or left.
bool Surroundings::announce(Run& run, NodeId node, Told& told, bool isActive) {
  if (told.isActive == isActive) return false;
  if (run.hasSent(node, "isActive")) {
    isUnsettled_ = true;
    return false;
  }
  told.isActive = isActive;
  run.emit(node, "isActive", isActive);
  run.emit(node, isActive ? "enterTime" : "exitTime", run.now());
  return true;
}

template <class T>
void Surroundings::tell(Run& run, NodeId node, std::string_view field, T& told, const T& value, bool always) {
  if (told == value && !always) return;
  if (run.hasSent(node, field)) {
    isUnsettled_ = true;
  } else {
    run.emit(node, field, told = value);
  }
}

void Surroundings::senseProximity(Run& run, std::size_t sensor, const glm::dmat4& eye) {
  const NodeId node = sensors_.environmental[sensor];
  const std::optional<Box> box = boxOf(run.fields, sensor);
  // Its instances make one region.
  std::optional<glm::dmat4> toLocal;
  bool isInside = false;
  for (const std::uint32_t instance : paths_->instancesOf(node)) {
    const Paths::Step& step = (*paths_)[instance];
    if (!box || !step.isShown || isInside || glm::determinant(glm::dmat3(step.matrix)) == 0) continue;
    const glm::dmat4 inverse = glm::affineInverse(step.matrix);
    const glm::dvec3 position = inverse * eye[3];
    isInside = box->meets({position, position});
    if (isInside || !toLocal) toLocal = inverse;
  }
  Told& told = state_.told[node];
  const bool crossed = announce(run, node, told, isInside);
  if (!toLocal || !(crossed || (isInside && told.isActive))) return;
  const glm::dmat4 pose = *toLocal * eye;
  tell(run, node, "position_changed", told.position, fromVector<Vec3f>(pose[3]), crossed);
  tell(run, node, "orientation_changed", told.orientation, toRotation(orientationOf(pose)), crossed);
  glm::dvec3 center(0);
  if (const NodeId bound = state_.viewpoint; hasPlainPose(run.graph(), bound)) {
    const Paths::Step* step = paths_->bestOf(bound);
    center = movePoint(step != nullptr ? step->matrix : glm::dmat4(1),
                       toVector(run.fields.get<Vec3f>(bound, "centerOfRotation")));
  }
  tell(run, node, "centerOfRotation_changed", told.centerOfRotation,
       fromVector<Vec3f>(movePoint(*toLocal, center)), crossed && isInside);
}

void Surroundings::senseVisibility(Run& run, std::size_t sensor, const Viewer& viewer,
                                   const glm::dmat4& fromWorld) {
  const NodeId node = sensors_.environmental[sensor];
  const std::optional<Box> box = boxOf(run.fields, sensor);
  const List<std::uint32_t> instances = paths_->instancesOf(node);
  announce(run, node, state_.told[node],
           box && std::any_of(instances.begin(), instances.end(), [&](std::uint32_t i) {
             return (*paths_)[i].isShown && isInView(*box, fromWorld * (*paths_)[i].matrix, viewer);
           }));
}

void Surroundings::senseTransform(Run& run, std::size_t sensor) {
  const NodeId node = sensors_.environmental[sensor];
  const NodeId target = regions_[sensor].target;
  const std::optional<Box> box = boxOf(run.fields, sensor);
  const Paths::Step* own = paths_->bestOf(node);
  std::optional<std::pair<glm::dvec3, glm::dmat4>> inside;
  if (box && own != nullptr && own->isShown && target != NodeId::null) {
    Box bounds = bounds_.of(run.fields, target);
    if (bounds.isEmpty()) bounds.add(glm::dvec3(0));
    for (const std::uint32_t instance : paths_->instancesOf(target)) {
      const glm::dmat4 relative = glm::affineInverse(own->matrix) * (*paths_)[instance].matrix;
      Box moved;
      moved.add(bounds, relative);
      if (!inside && box->meets(moved)) inside.emplace(moved.center() - box->center(), relative);
    }
  }
  Told& told = state_.told[node];
  const bool crossed = announce(run, node, told, inside.has_value());
  if (!inside || !told.isActive) return;
  tell(run, node, "position_changed", told.position, fromVector<Vec3f>(inside->first), crossed);
  tell(run, node, "orientation_changed", told.orientation, toRotation(orientationOf(inside->second)),
       crossed);
}

void Surroundings::senseLevel(Run& run, NodeId node) {
  const Paths::Step* step = paths_->bestOf(node);
  if (step == nullptr || !step->isShown) return;
  Told& told = state_.told[node];
  const bool isFirst = !told.level;
  tell(run, node, "level_changed", isFirst ? told.level.emplace() : *told.level, step->chosen, isFirst);
}

/// Says whether any has turned. Nothing is routed from them, so they can follow the viewer twice in a frame.
bool Surroundings::turnBillboards(Run& run) {
  bool hasTurned = false;
  for (const NodeId node : sensors_.environmental) {
    const Paths::Step* step = senseOf(run.graph(), node) == Sense::billboard ? paths_->bestOf(node) : nullptr;
    if (step == nullptr || !step->isShown) continue;
    const Rotation facing = toRotation(step->facing);
    if (std::exchange(state_.told[node].orientation, facing) == facing) continue;
    run.emit(node, "@facing", facing);
    hasTurned = true;
  }
  return hasTurned;
}

}  // namespace x3flow
