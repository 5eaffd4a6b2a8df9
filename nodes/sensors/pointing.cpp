#include "nodes/sensors/pointing.hpp"

namespace x3flow {
namespace {

bool isEnabled(const Fields& fields, NodeId sensor) {
  return !fields.graph().isUnloaded(sensor) && fields.get<bool>(sensor, "enabled");
}

void release(Run& run, NodeId sensor, Pointing::Contact& contact) {
  if (!std::exchange(contact.isActive, false)) return;
  contact.isSwitched = true;
  contact.isClicked = contact.isOver;
  if (!contact.drag) return;
  contact.drag->report(run, sensor);
  contact.drag->finish(run, sensor);
  contact.drag.reset();
}

}  // namespace

void Pointing::look(const Fields& fields, const glm::dmat4& viewer) {
  const SceneGraph& graph = fields.graph();
  if (!paths_ || graphRevision_ != fields.graphRevision()) {
    const Paths& paths = paths_.emplace(fields, sensors_.pointing);
    graphRevision_ = fields.graphRevision();
    watchers_.clear();
    for (const NodeId node : sensors_.pointing) {
      for (const std::uint32_t instance : paths.instancesOf(node)) {
        // An Anchor watches its own children. A PROTO instance that stands for a sensor is no group.
        std::uint32_t group = instance;
        while (senseOf(graph, node) != Sense::anchor && group != none &&
               graph.standsFor(paths.outlineOf(group).node) == node)
          group = paths.outlineOf(group).parent;
        watchers_[group == none ? NodeId::null : paths.outlineOf(group).node].push_back(instance);
      }
    }
  }
  paths_->update(viewer);
}

std::vector<std::uint32_t> Pointing::sensorsAbove(const Fields& fields, NodeId node) {
  std::vector<std::uint32_t> found;
  for (bool isTaken = false;; node = paths_->parentOf(node)) {
    const auto group = watchers_.find(node);
    for (const std::uint32_t instance : group == watchers_.end() ? List<std::uint32_t>() : group->second) {
      const Paths::Step& step = (*paths_)[instance];
      const bool isAnchor = senseOf(fields.graph(), step.node) == Sense::anchor;
      if (!step.isShown || (!isAnchor && !isEnabled(fields, step.node))) continue;
      isTaken = true;
      if (!isAnchor) found.push_back(instance);
    }
    if (isTaken || node == NodeId::null) return found;
  }
}

void Pointing::hover(const Fields& fields) {
  bool isHeld = false;
  for (auto& [sensor, contact] : state_.contacts) {
    if (contact.followsRay) contact.isOver = false;
    isHeld |= contact.followsRay && contact.isActive;
  }
  const std::optional<Hit>& hit = state_.pointer.hit;
  if (!hit || indexOf(hit->node) >= fields.graph().nodes.size()) return;
  for (const std::uint32_t instance : sensorsAbove(fields, hit->node)) {
    const Paths::Step& step = (*paths_)[instance];
    Contact& contact = state_.contacts[step.node];
    // Sensors that are held keep the pointer to themselves.
    if ((isHeld && !contact.isActive) || (contact.followsRay && contact.isOver)) continue;
    contact.followsRay = contact.isOver = contact.hasMoved = true;
    contact.matrix = step.matrix;
    contact.point = movePoint(glm::inverse(step.matrix), toVector(hit->point));
    contact.normal = glm::normalize(moveDirection(glm::transpose(step.matrix), toVector(hit->normal)));
    contact.texCoord = hit->texCoord;
  }
}

void Pointing::apply(Run& run, const Pointer& pointer) {
  state_.pointer = pointer;
  hover(run.fields);
  for (auto& [sensor, contact] : state_.contacts) {
    if (contact.followsRay && contact.drag) contact.drag->follow(pointer.ray);
  }
}

void Pointing::press(const Run& run, NodeId sensor, Contact& contact) const {
  if (!contact.isOver || std::exchange(contact.isActive, true)) return;
  contact.isSwitched = true;
  if (senseOf(run.graph(), sensor) == Sense::touch) return;
  contact.drag.emplace(
      run, sensor, contact.matrix, contact.point,
      contact.followsRay ? std::optional(toVector(state_.pointer.ray.direction)) : std::nullopt);
}

void Pointing::apply(Run& run, const Button& button) {
  if (std::exchange(state_.isDown, button.isDown) == button.isDown) return;
  for (auto& [sensor, contact] : state_.contacts) {
    if (!contact.followsRay) continue;
    button.isDown ? press(run, sensor, contact) : release(run, sensor, contact);
  }
}

void Pointing::apply(Run& run, const Touch& touch) {
  using Action = Touch::Action;
  const NodeId sensor = run.graph().standsFor(touch.sensor);
  const bool arrives = touch.action == Action::hover || touch.action == Action::press;
  if (arrives) {
    // A user has one pointer, so it leaves whatever it merely rested on.
    for (auto& [other, contact] : state_.contacts)
      contact.isOver &= other == sensor || contact.isActive || contact.isVisited;
    const Paths::Step* step = paths_->bestOf(sensor);
    if (!isEnabled(run.fields, sensor) || (step != nullptr && !step->isShown)) return;
  } else if (!state_.contacts.contains(sensor)) {
    return;
  }
  Contact& contact = state_.contacts[sensor];
  contact.followsRay = false;
  contact.isVisited = true;
  contact.isOver = (contact.isOver || arrives) && touch.action != Action::leave;
  if (touch.point && !(arrives && contact.isActive)) {
    contact.point = toVector(*touch.point);
    contact.hasMoved = true;
    if (contact.drag) contact.drag->moveTo(contact.point);
  }
  if (touch.action == Action::press) press(run, sensor, contact);
  if (touch.action == Action::release) release(run, sensor, contact);
}

void Pointing::report(Run& run) {
  for (auto& [sensor, contact] : state_.contacts) {
    const bool isTouchSensor = senseOf(run.graph(), sensor) == Sense::touch;
    if (std::exchange(contact.saidOver, contact.isOver) != contact.isOver)
      run.emit(sensor, "isOver", contact.isOver);
    if (std::exchange(contact.hasMoved, false) && contact.isOver && isTouchSensor) {
      run.emit(sensor, "hitPoint_changed", fromVector<Vec3f>(contact.point));
      run.emit(sensor, "hitNormal_changed", fromVector<Vec3f>(contact.normal));
      run.emit(sensor, "hitTexCoord_changed", contact.texCoord);
    }
    if (std::exchange(contact.isSwitched, false)) run.emit(sensor, "isActive", contact.isActive);
    if (std::exchange(contact.isClicked, false) && isTouchSensor) run.emit(sensor, "touchTime", run.now());
    if (contact.drag) contact.drag->report(run, sensor);
    contact.isVisited = false;
  }
  std::erase_if(state_.contacts, [](const auto& it) { return !it.second.isOver && !it.second.isActive; });
}

void Pointing::dropDisabled(Run& run) {
  std::erase_if(state_.contacts, [&](const auto& it) {
    const auto& [sensor, contact] = it;
    // What has been said in this frame can only be taken back in the next.
    if (isEnabled(run.fields, sensor) || run.hasSent(sensor, "isActive") || run.hasSent(sensor, "isOver"))
      return false;
    if (contact.isActive) run.emit(sensor, "isActive", false);
    if (contact.saidOver) run.emit(sensor, "isOver", false);
    return true;
  });
}

}  // namespace x3flow
