#include "exporters/gltf/shapes.hpp"

#include "nodes/hanim/skinning.hpp"
#include "nodes/math.hpp"
#include "parsers/text.hpp"

#include <fmt/core.h>

namespace x3flow::gltf {
namespace {

/// Pairs of a vertex and its place in a morph's list.
using Places = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

Places placesOf(const Mesh& mesh, std::uint32_t Corner::*index) {
  Places places;
  for (const Corner& vertex : mesh.vertices) places.emplace_back(places.size(), vertex.*index);
  return places;
}

Places correctedPlacesOf(const Mesh& mesh, List<std::uint32_t> points) {
  Places places;
  for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const std::uint32_t point = mesh.vertices[vertex].point;
    const auto found = std::lower_bound(points.begin(), points.end(), point);
    if (found != points.end() && *found == point) places.emplace_back(vertex, found - points.begin());
  }
  return places;
}

Offsets offsetsOf(const Morph::Target& target, const Places& places) {
  Offsets offsets;
  for (const auto& [vertex, place] : places) {
    if (place < target.offsets.size() && target.offsets[place] != Vec3f{})
      offsets.emplace_back(vertex, target.offsets[place]);
  }
  return offsets;
}

int modeOf(Faces::Kind kind) {
  if (kind == Faces::Kind::polygons) return TINYGLTF_MODE_TRIANGLES;
  return kind == Faces::Kind::lines ? TINYGLTF_MODE_LINE : TINYGLTF_MODE_POINTS;
}

}  // namespace

Shapes::Written Shapes::write(NodeId shape, NodeId humanoid, NodeId segment) {
  const NodeId node = isGeometry(recording_.typeOf(shape)) ? shape : recording_.child(shape, "geometry");
  if (node == NodeId::null) return {};
  const NodeId coord = recording_.child(node, "coord");
  const Rig* rig = recording_.rig(humanoid);
  const bool isSkinned = rig != nullptr && rig->coord == coord;
  const bool isDisplaced = coord != NodeId::null && recording_.child(segment, "coord") == coord &&
                           !displacementsOf(segment).displacers.empty();
  const NodeId deformer = isSkinned ? humanoid : isDisplaced ? segment : NodeId::null;
  const auto [written, isNew] = shapes_.try_emplace({shape, deformer});
  if (!isNew) return written->second;

  const auto [made, isNewGeometry] = geometries_.try_emplace({node, deformer});
  if (isNewGeometry) made->second = makeGeometry(node, deformer);
  const Geometry& geometry = made->second;
  if (geometry.primitive.attributes.empty()) return {};
  const int material = materials_.of(shape, geometry.use);
  const auto [index, isNewMesh] = meshes_.try_emplace({&geometry, material}, document_.model.meshes.size());
  if (isNewMesh) {
    tinygltf::Mesh& mesh = document_.model.meshes.emplace_back();
    mesh.name = asUtf8(recording_.graphOf(node).nameOf(node));
    mesh.primitives.emplace_back(geometry.primitive).material = material;
    mesh.weights = geometry.firstWeights;
    if (!mesh.weights.empty())
      mesh.extras =
          tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(geometry.targetNames)}});
  }
  return written->second = {index->second, geometry.weights, isSkinned};
}

Shapes::Geometry Shapes::makeGeometry(NodeId node, NodeId deformer) {
  const Rig* rig = recording_.rig(deformer);
  const Faces faces = facesOf(recording_, node, rig);
  Geometry geometry;
  if (faces.ends.empty()) return geometry;
  const Morph* points = recording_.morph(faces.coord);
  Mesh mesh(faces, deformer != NodeId::null || points != nullptr);
  tinygltf::Primitive& primitive = geometry.primitive;
  primitive.mode = modeOf(faces.kind);
  primitive.indices = document_.addIndices(mesh.indices, mesh.vertices.size());
  primitive.attributes["POSITION"] = document_.addPositions(mesh.positions);
  if (!mesh.normals.empty())
    primitive.attributes["NORMAL"] = document_.addAttribute(numbersOf<Vec3f>(mesh.normals), 3);
  geometry.use.isSolid = faces.solid;
  geometry.use.isLit = faces.kind == Faces::Kind::polygons || !mesh.normals.empty();
  if (faces.colors.size() > 0) addColors(faces, mesh, geometry);
  if (rig != nullptr) addInfluences(*rig, mesh, geometry);

  std::vector<Target> targets =
      deformer != NodeId::null ? displacerTargets(deformer, mesh) : std::vector<Target>();
  const auto addMorph = [&](const Morph& morph, const Places& places, std::string_view name,
                            Offsets Target::*moved) {
    std::size_t number = 0;
    for (const Morph::Target& target : morph.targets()) {
      Offsets offsets = offsetsOf(target, places);
      if (offsets.empty()) continue;
      targets.emplace_back(Target{fmt::format("{} {}", name, ++number), target.weight}).*moved =
          std::move(offsets);
    }
  };
  if (points != nullptr) addMorph(*points, placesOf(mesh, &Corner::point), "points", &Target::points);
  if (const Morph* normals = recording_.morph(faces.normal); normals != nullptr && faces.normals.size() > 0)
    addMorph(*normals, placesOf(mesh, &Corner::normal), "normals", &Target::normals);
  if (rig != nullptr) {
    addMorph(rig->correction(), correctedPlacesOf(mesh, rig->correctedPoints()), "correction",
             &Target::points);
    if (!rig->isExact())
      recording_.warn(deformer,
                      "has joints that flatten its skin: some of what displacers do there is left out");
  }
  addTargets(std::move(targets), mesh, geometry);
  return geometry;
}

void Shapes::addColors(const Faces& faces, const Mesh& mesh, Geometry& geometry) {
  const std::size_t width = widthOf(faces.colors.type());
  std::vector<float> numbers;
  for (const Corner& vertex : mesh.vertices) {
    glm::vec4 color(1);
    std::memcpy(&color, &faces.colors.view<float>()[vertex.color * width], width * sizeof(float));
    color = toLinear(color);
    for (int i = 0; std::cmp_less(i, width); ++i) numbers.push_back(color[i]);
    geometry.use.isTranslucent |= color.a < 1;
  }
  geometry.use.hasColors = true;
  geometry.use.hasAlphas = width == 4;
  geometry.primitive.attributes["COLOR_0"] = document_.addAttribute(numbers, static_cast<int>(width));
}

void Shapes::addInfluences(const Rig& rig, const Mesh& mesh, Geometry& geometry) {
  if (rig.bones.size() > std::numeric_limits<std::uint16_t>::max())
    throw Error("a humanoid has more joints than the 65535 that a glTF skin can have");
  std::size_t most = 0;
  for (const Corner& vertex : mesh.vertices) most = std::max(most, rig.influencesOn(vertex.point).size());
  for (std::size_t set = 0; 4 * set < most; ++set) {
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    for (const Corner& vertex : mesh.vertices) {
      const List<Rig::Influence> own = rig.influencesOn(vertex.point);
      for (std::size_t i = 4 * set; i < 4 * set + 4; ++i) {
        joints.push_back(static_cast<std::uint16_t>(i < own.size() ? own[i].bone : 0));
        weights.push_back(i < own.size() ? own[i].weight : 0);
      }
    }
    geometry.primitive.attributes[fmt::format("JOINTS_{}", set)] = document_.addJoints(joints);
    geometry.primitive.attributes[fmt::format("WEIGHTS_{}", set)] = document_.addAttribute(weights, 4);
  }
}

const Shapes::Displacements& Shapes::displacementsOf(NodeId deformer) {
  const auto [entry, isNew] = displacements_.try_emplace(deformer);
  Displacements& all = entry->second;
  if (!isNew) return all;
  const auto listed = recording_.get<List<NodeId>>(deformer, "displacers");
  if (const Rig* rig = recording_.rig(deformer)) {
    all.displacers = rig->displacers;
    // The rig was read once, so any change to what it was made from is lost.
    for (const Skeleton::Link& link : rig->links) {
      if (!recording_.is(link.node, "HAnimJoint")) continue;
      for (const char* field : {"skinCoordIndex", "skinCoordWeight", "displacers"})
        recording_.still(link.node, field);
    }
  } else {
    for (const NodeId node : listed) {
      if (recording_.is(recording_.standsFor(node), "HAnimDisplacer"))
        all.displacers.push_back(recording_.standsFor(node));
    }
  }
  for (std::size_t displacer = 0; displacer < all.displacers.size(); ++displacer) {
    const Displacement moves{recording_.get<List<std::int32_t>>(all.displacers[displacer], "coordIndex"),
                             recording_.get<List<Vec3f>>(all.displacers[displacer], "displacements")};
    moves.forEach(
        [&](std::uint32_t point, const Vec3f& step) { all.ofPoint[point].emplace_back(displacer, step); });
  }
  return all;
}

std::vector<Shapes::Target> Shapes::displacerTargets(NodeId deformer, const Mesh& mesh) {
  const Displacements& all = displacementsOf(deformer);
  std::map<std::size_t, Offsets> moves;
  for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const auto found = all.ofPoint.find(mesh.vertices[vertex].point);
    if (found == all.ofPoint.end()) continue;
    for (const auto& [displacer, step] : found->second) {
      // A displacer may list a point twice.
      Offsets& offsets = moves[displacer];
      if (offsets.empty() || offsets.back().first != vertex) offsets.emplace_back(vertex, Vec3f{});
      offsets.back().second = fromVector<Vec3f>(toVector(offsets.back().second) + toVector(step));
    }
  }
  std::vector<Target> targets;
  for (auto& [displacer, offsets] : moves) {
    const NodeId node = all.displacers[displacer];
    targets.push_back({recording_.nameOf(node), recording_.curve(node, "weight"), std::move(offsets)});
  }
  return targets;
}

void Shapes::addTargets(std::vector<Target> targets, Mesh& mesh, Geometry& geometry) {
  bool turnsNormals = false;
  for (Target& target : targets) {
    if (!target.points.empty()) target.normals = mesh.turnNormals(target.points);
    turnsNormals |= !target.normals.empty();
  }
  // Some viewers need every target of a mesh to have the same attributes.
  std::vector<Curve> weights;
  for (Target& target : targets) {
    std::map<std::string, int>& attributes = geometry.primitive.targets.emplace_back();
    attributes["POSITION"] = document_.addOffsets(target.points, mesh.vertices.size());
    if (turnsNormals) attributes["NORMAL"] = document_.addOffsets(target.normals, mesh.vertices.size());
    geometry.targetNames.emplace_back(asUtf8(target.name));
    geometry.firstWeights.push_back(target.weight.first().x);
    weights.push_back(std::move(target.weight));
  }
  if (std::any_of(weights.begin(), weights.end(), std::mem_fn(&Curve::moves)))
    geometry.weights = document_.addWeightSampler(weights);
}

}  // namespace x3flow::gltf
