#include "nodes/sensors/bounds.hpp"

#include "engine/hierarchy.hpp"
#include "nodes/hanim/deformer.hpp"

namespace x3flow {

Box Bounds::ownBox(const Fields& fields, NodeId node) {
  const NodeType& type = fields.graph().typeOf(node);
  const auto number = [&](std::string_view name) {
    return double{fields.get<float>(inputs_.add(fields.tap(node, name)))};
  };
  const auto upright = [&](std::string_view radius) {
    return Box::around({}, {2 * number(radius), number("height"), 2 * number(radius)});
  };
  if (type.isPrototype) return {};
  if (type.name == "Box")
    return Box::around({}, toVector(fields.get<Vec3f>(inputs_.add(fields.tap(node, "size")))));
  if (type.name == "Sphere") return Box::around({}, glm::dvec3(2 * number("radius")));
  if (type.name == "Cylinder") return upright("radius");
  if (type.name == "Cone") return upright("bottomRadius");
  if (type.name.starts_with("Coordinate") && type.find("point")) {
    const Value points = fields.read(inputs_.add(fields.tap(node, "point")));
    Points& known = meshes_[node];
    if (known.points.data() == points.data()) return known.box;
    known = {points, {}};
    const Value vectors = readVectors(fields, fields.tap(node, "point"));
    for (const Vec3f& point : vectors.view<Vec3f>()) known.box.add(toVector(point));
    return known.box;
  }
  if (!type.find("bboxSize")) return {};
  const glm::dvec3 size = toVector(fields.get<Vec3f>(node, "bboxSize"));
  return size.x < 0 ? Box() : Box::around(toVector(fields.get<Vec3f>(node, "bboxCenter")), size);
}

bool Bounds::forgetIfChanged(const Fields& fields, Stamp since) {
  if (!revision_.update(fields) && !inputs_.changedSince(fields, since) &&
      !placements_.changedSince(fields, since))
    return false;
  inputs_.clear();
  placements_ = {};
  boxes_.clear();
  return true;
}

Box Bounds::of(const Fields& fields, NodeId node) {
  if (const auto known = boxes_.find(node); known != boxes_.end()) return known->second;
  // A node comes up twice: to queue its children, and to add up their boxes.
  std::vector<std::pair<NodeId, bool>> pending{{node, false}};
  for (std::vector<NodeId> children; !pending.empty(); children.clear()) {
    const auto [next, isSumming] = pending.back();
    pending.pop_back();
    const auto [entry, isNew] = boxes_.try_emplace(next);
    Box& box = entry->second;
    if (isNew) box = ownBox(fields, next);
    if (!isSumming && (!isNew || !box.isEmpty())) continue;
    appendChildren(fields, next, children);
    std::erase(children, NodeId::null);
    if (!isSumming) pending.emplace_back(next, true);
    for (const NodeId child : children) {
      if (isSumming) {
        box.add(Box(boxes_.at(child)), matrixOf(placements_[placements_.add(fields, child)]));
      } else {
        pending.emplace_back(child, false);
      }
    }
  }
  return boxes_.at(node);
}

}  // namespace x3flow
