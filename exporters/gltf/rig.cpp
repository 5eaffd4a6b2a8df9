#include "exporters/gltf/rig.hpp"

#include "nodes/hanim/skinning.hpp"
#include "nodes/math.hpp"

namespace x3flow::gltf {
namespace {

// Files round their weights, and so little is not worth an influence.
constexpr float roundedWeight = 1.5e-4F;
constexpr double correctionPrecision = 2e-5;

using Influences = std::vector<Rig::Influence>;

/// With each joint once, and without what rounding has left to the bone at rest.
Influences merged(List<std::int32_t> joints, List<float> weights, std::uint32_t atRest) {
  Influences all;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const auto joint = static_cast<std::uint32_t>(joints[i]);
    if (all.empty() || all.back().bone != joint) all.push_back({joint, 0});
    all.back().weight += weights[i];
  }
  std::erase_if(all, [&](const Rig::Influence& it) {
    return std::abs(it.weight) <= (it.bone == atRest ? roundedWeight : 0);
  });
  return all.empty() ? Influences{{atRest, 1}} : all;
}

double magnitudeOf(const Influences& influences) {
  double sum = 0;
  for (const Rig::Influence& it : influences) sum += std::abs(it.weight);
  return sum;
}

bool hasNegative(const Influences& influences) {
  return std::any_of(influences.begin(), influences.end(), [](const auto& it) { return it.weight < 0; });
}

glm::dmat3 axesOf(const Matrix4f& matrix) { return glm::mat3(std::bit_cast<glm::mat4>(matrix)); }

}  // namespace

Rig::Rig(Run& run, NodeId humanoid) : humanoid_(humanoid) {
  const Fields& fields = run.fields;
  Inputs unwatched;
  const bool isBasic = saysBasic(fields, humanoid, unwatched);
  const auto holder = [&](std::string_view field, NodeId otherwise) {
    const std::optional<FieldRef> held = vectorsIn(run.graph(), fields.get<NodeId>(humanoid, field));
    return held ? held->node : otherwise;
  };
  coord = holder("skinCoord", NodeId::null);
  normal = holder("skinNormal", NodeId::null);
  restCoord = isBasic ? coord : holder("skinBindingCoords", coord);
  restNormal = isBasic ? normal : holder("skinBindingNormals", normal);

  Skeleton skeleton(fields, humanoid);
  if (!isBasic) skeleton.readBindingPose(fields, humanoid, unwatched);
  links.assign(skeleton.links().begin(), skeleton.links().end());
  for (std::uint32_t i = 0; i < links.size(); ++i) frames.emplace(links[i].node, i + 1);
  for (std::size_t joint = 0; joint < skeleton.joints().size(); ++joint)
    bones.push_back({skeleton.frameOf(joint), skeleton.binding(joint)});
  const auto atRest = static_cast<std::uint32_t>(bones.size());
  bones.emplace_back();

  const std::size_t count = std::max(read(run, "@skin").size(), read(run, "@normals").size());
  const auto joints = read(run, "@vertexJoints").as<List<std::int32_t>>();
  const auto weights = read(run, "@vertexWeights").as<List<float>>();
  for (std::size_t point = 0; point < count; ++point) {
    const std::size_t width = joints.size() / count;
    influences_.push_back(
        merged(joints.subspan(point * width, width), weights.subspan(point * width, width), atRest));
  }
  influences_.push_back({{atRest, 1}});
  findCorrected(run);
  makeWeightsConvex();
}

const Value& Rig::read(Run& run, std::string_view field) const {
  return run.derivers.value(run.ref(humanoid_, field));
}

List<Rig::Influence> Rig::influencesOn(std::size_t point) const {
  return influences_[std::min(point, influences_.size() - 1)];
}

void Rig::findCorrected(Run& run) {
  const Fields& fields = run.fields;
  const auto listed = read(run, "@displacers").as<List<NodeId>>();
  displacers.assign(listed.begin(), listed.end());
  const auto joints = read(run, "@displacerJoints").as<List<std::int32_t>>();
  const Value rest = readVectors(fields, fields.tap(vectorsIn(run.graph(), restCoord).value()));
  std::map<std::uint32_t, std::vector<Push>> pushes;
  for (std::uint32_t displacer = 0; displacer < displacers.size(); ++displacer) {
    const auto joint = static_cast<std::uint32_t>(joints[displacer]);
    const Displacement moves{fields.get<List<std::int32_t>>(displacers[displacer], "coordIndex"),
                             fields.get<List<Vec3f>>(displacers[displacer], "displacements")};
    moves.forEach([&](std::uint32_t point, const Vec3f& step) {
      if (point < rest.size() && (influences_[point].size() > 1 || influences_[point][0].bone != joint))
        pushes[point].push_back({displacer, joint, step});
    });
  }
  std::vector<Vec3f> points;
  for (auto& [point, own] : pushes) {
    correctedPoints_.push_back(point);
    corrected_.push_back({influences_[point], std::move(own)});
    points.push_back(rest.view<Vec3f>()[point]);
  }
  correction_ = Morph(points, correctionPrecision);
}

// Weights that add up to more than 1 leave a negative one to the bone at rest, which glTF forbids. But w M is
// also (|w| / s) (±s M), so such points follow copies of the skeleton that are scaled by s and -s, and what
// is then left of 1 goes to a bone that is scaled to nothing.
void Rig::makeWeightsConvex() {
  double largest = 1;
  for (const Influences& own : influences_) largest = std::max(largest, magnitudeOf(own));
  const auto scale = static_cast<float>(largest);
  const auto atRest = static_cast<std::uint32_t>(bones.size() - 1);
  std::map<std::pair<std::uint32_t, float>, std::uint32_t> copies;
  const auto copyOf = [&](std::uint32_t bone, float by) {
    const auto [copy, isNew] = copies.try_emplace({bone, by}, bones.size());
    if (isNew) bones.push_back({bones[bone].frame, bones[bone].binding, by});
    return copy->second;
  };
  for (Influences& own : influences_) {
    if (hasNegative(own)) {
      const auto spare = static_cast<float>(largest - magnitudeOf(own));
      for (Influence& it : own) it = {copyOf(it.bone, std::copysign(scale, it.weight)), std::abs(it.weight)};
      if (spare > 0) own.push_back({copyOf(atRest, 0), spare});
    }
    const double sum = magnitudeOf(own);
    for (Influence& it : own) it.weight = static_cast<float>(it.weight / sum);
    std::stable_sort(own.begin(), own.end(), [](Influence a, Influence b) { return a.weight > b.weight; });
  }
}

void Rig::record(Run& run, Frame frame) {
  if (corrected_.empty() || run.graph().isUnloaded(humanoid_)) return;
  const auto weights = read(run, "@displacerWeights").as<List<float>>();
  const bool isDisplaced = std::any_of(weights.begin(), weights.end(), [](float it) { return it != 0; });
  if (!std::exchange(wasDisplaced_, isDisplaced) && !isDisplaced) return;
  const auto palette = read(run, "@palette").as<List<Matrix4f>>();
  std::vector<Vec3f> points(correction_.base().begin(), correction_.base().end());
  // Events may have changed the skeleton since.
  const auto axes = [&](std::size_t joint) { return axesOf(palette[std::min(joint, palette.size() - 1)]); };
  for (std::size_t i = 0; i < points.size() && weights.size() == displacers.size(); ++i) {
    glm::dmat3 blend(0);
    for (const Influence& it : corrected_[i].influences) blend += axes(it.bone) * double{it.weight};
    glm::dvec3 missing(0);
    for (const Push& push : corrected_[i].pushes)
      missing += (axes(push.joint) - blend) * toVector(push.step) * double{weights[push.displacer]};
    if (missing == glm::dvec3(0)) continue;
    const double volume = glm::length(blend[0]) * glm::length(blend[1]) * glm::length(blend[2]);
    const auto point = fromVector<Vec3f>(toVector(points[i]) + glm::inverse(blend) * missing);
    if (std::abs(glm::determinant(blend)) > 1e-6 * std::max(volume, 1e-3) && isFinite(point)) {
      points[i] = point;
    } else {
      isExact_ = false;
    }
  }
  correction_.add(frame, points);
}

}  // namespace x3flow::gltf
