#include "exporters/report/parts.hpp"

#include "engine/world_state.hpp"

#include <boost/container_hash/hash.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace x3flow::page {
namespace {

using Kind = Part::Kind;

/// A skin of more points becomes a cloud of half as many.
constexpr std::size_t mostSkinPoints = 8'000;

/// As the renderer's node: null if it has no such field, or that is empty.
NodeId nodeIn(const Fields& fields, NodeId node, std::string_view field) {
  if (node == NodeId::null || fields.graph().typeOf(node).isPrototype ||
      !fields.graph().typeOf(node).find(field))
    return NodeId::null;
  return fields.graph().standsFor(fields.get<NodeId>(node, field));
}

void addTriangles(const Fields& fields, NodeId geometry, std::size_t pointCount,
                  std::vector<std::uint32_t>& corners) {
  const std::string& type = fields.graph().typeOf(geometry).name;
  const bool isFaceSet = type == "IndexedFaceSet";
  const bool isStrip = type == "IndexedTriangleStripSet";
  const std::size_t faceSize = type == "IndexedTriangleSet" ? 3 : type == "IndexedQuadSet" ? 4 : 0;
  if (!isFaceSet && !isStrip && faceSize == 0 && type != "IndexedTriangleFanSet") return;
  std::vector<std::uint32_t> face;
  for (const std::int32_t index :
       fields.get<List<std::int32_t>>(geometry, isFaceSet ? "coordIndex" : "index")) {
    if (index < 0 || face.size() == faceSize) face.clear();
    if (index < 0 || std::cmp_greater_equal(index, pointCount)) continue;
    face.push_back(index);
    if (face.size() >= 3)
      corners.insert(corners.end(), {isStrip ? face.end()[-3] : face[0], face.end()[-2], face.back()});
  }
}

/// Which child a Switch, LOD or FrameAnimation shows.
std::int32_t choiceOf(const Fields& fields, NodeId node) {
  return fields.get<std::int32_t>(node, choiceFieldOf(fields.graph().typeOf(node)));
}

std::vector<std::size_t> identitiesOf(List<Instance> instances) {
  std::vector<std::size_t> identities;
  std::unordered_map<std::size_t, std::size_t> uses;
  for (const Instance& instance : instances) {
    std::size_t identity = instance.parent == none ? 0 : identities[instance.parent];
    boost::hash_combine(identity, indexOf(instance.node) * 0x9E3779B97F4A7C15U);
    boost::hash_combine(identity, uses[identity]++);
    identities.push_back(identity);
  }
  return identities;
}

}  // namespace

const Fields& Parts::fields() const { return WorldState::of(world_).run->fields; }

List<Vec3f> Parts::skinOf(NodeId humanoid) const {
  return world_.get(world_.field<List<Vec3f>>(humanoid, "@skin"));
}

bool Parts::update() {
  const bool isRegrouped = instances_.update();
  if (isRegrouped) list();
  findShown();
  return isRegrouped;
}

void Parts::findShown() {
  isShown_.clear();
  for (const Instance& it : instances_.all()) {
    isShown_.push_back(
        it.parent == none ||
        (isShown_[it.parent] &&
         (it.choice < 0 || it.choice == choiceOf(fields(), instances_.all()[it.parent].node))));
  }
}

bool Parts::joinSkin(NodeId shape, NodeId humanoid, Part& skin) const {
  const NodeId geometry = nodeIn(fields(), shape, "geometry");
  const NodeId coord = nodeIn(fields(), geometry, "coord");
  if (coord == NodeId::null || coord != nodeIn(fields(), humanoid, "skinCoord")) return false;
  // USE may repeat a mesh without end.
  if (skin.spacing == 1 && skin.indices.size() < 12 * mostSkinPoints)
    addTriangles(fields(), geometry, skinOf(humanoid).size(), skin.indices);
  return true;
}

void Parts::list() {
  /// What lies above an instance, or is that instance. A humanoid's skin follows its skeleton in the list.
  struct Above {
    std::uint32_t skeleton = none;
    std::uint32_t joint = none;
  };
  const List<Instance> instances = instances_.all();
  const std::vector<std::size_t> identities = identitiesOf(instances);
  std::vector<Above> aboves;
  parts_.clear();
  boxes_.clear();
  for (std::uint32_t i = 0; i < instances.size(); ++i) {
    const NodeId node = instances[i].node;
    const NodeType& type = fields().graph().typeOf(node);
    Above above = instances[i].parent == none ? Above() : aboves[instances[i].parent];
    const bool isInHumanoid = above.skeleton != none;
    const bool isLeaf = i + 1 == instances.size() || instances[i + 1].parent != i;
    if (isStandard(type, "HAnimHumanoid")) {
      above = {static_cast<std::uint32_t>(parts_.size())};
      const std::size_t size = skinOf(node).size();
      parts_.push_back({Kind::skeleton, identities[i], i});
      parts_.push_back({.kind = Kind::skin,
                        .identity = ~identities[i],
                        .instance = i,
                        .spacing = size > mostSkinPoints ? 2 * size / mostSkinPoints + 1 : 1});
    } else if (isInHumanoid &&
               (isStandard(type, "HAnimJoint") || (isLeaf && isStandard(type, "HAnimSite")))) {
      Part& skeleton = parts_[above.skeleton];
      const auto joint = static_cast<std::uint32_t>(skeleton.joints.size());
      skeleton.joints.push_back(i);
      if (above.joint != none) skeleton.indices.insert(skeleton.indices.end(), {above.joint, joint});
      above.joint = joint;
    } else if (isStandard(type, "Shape")) {
      if (!isInHumanoid ||
          !joinSkin(node, instances[parts_[above.skeleton].instance].node, parts_[above.skeleton + 1]))
        parts_.push_back({boxOf(node).isEmpty() ? Kind::point : Kind::box, identities[i], i});
    } else if (isLeaf && !isInHumanoid && isMovable(type)) {
      parts_.push_back({Kind::point, identities[i], i});
    }
    aboves.push_back(above);
  }
  std::stable_sort(parts_.begin(), parts_.end(),
                   [](const Part& a, const Part& b) { return a.kind < b.kind; });
}

Box Parts::boxOf(NodeId shape) {
  Measured& measured = boxes_[shape];
  if (measured.bounds.forgetIfChanged(fields(), measured.at)) measured.at = fields().stamp();
  return measured.bounds.of(fields(), shape);
}

void Parts::place(const Part& part, std::vector<glm::vec3>& points) {
  points.clear();
  if (!isShown_[part.instance]) return;
  const auto add = [&](std::uint32_t instance, const glm::vec3& point) {
    points.emplace_back(glm::make_mat4(instances_.matrices()[instance].data()) * glm::vec4(point, 1));
  };
  const NodeId node = instances_.all()[part.instance].node;
  switch (part.kind) {
    case Kind::skeleton:
      for (const std::uint32_t joint : part.joints)
        add(joint, toVector(fields().get<Vec3f>(instances_.all()[joint].node, "center")));
      break;
    case Kind::skin: {
      const List<Vec3f> skin = skinOf(node);
      for (std::size_t i = 0; i < skin.size(); i += part.spacing) add(part.instance, toVector(skin[i]));
      break;
    }
    case Kind::box: {
      const Box box = boxOf(node);
      for (const unsigned corner : {0U, 1U, 2U, 4U}) add(part.instance, box.corner(corner));
      break;
    }
    case Kind::point: add(part.instance, {}); break;
  }
  // Far short of overflow, so that the page can still take their differences and squares.
  const auto isSane = [](const glm::vec3& it) {
    return glm::all(glm::lessThan(glm::abs(it), glm::vec3(1e15F)));
  };
  if (!std::all_of(points.begin(), points.end(), isSane)) points.clear();
}

}  // namespace x3flow::page
