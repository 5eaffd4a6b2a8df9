#include "exporters/gltf/generated_points.hpp"

#include "nodes/math.hpp"

namespace x3flow::gltf {
namespace {

/// The direction of the spine, and across it, at each of its points (13.3.5.3).
std::vector<glm::dmat3> planesAlong(const std::vector<glm::dvec3>& spine) {
  const std::size_t count = spine.size();
  if (count < 2) return {glm::dmat3(1)};
  const bool isClosed = spine.front() == spine.back();
  std::vector<glm::dmat3> planes(count, glm::dmat3(0));
  glm::dvec3 lastZ(0);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::dvec3 back = spine[i > 0 ? i - 1 : isClosed ? count - 2 : i] - spine[i];
    const glm::dvec3 ahead = spine[i + 1 < count ? i + 1 : isClosed ? 1 : i] - spine[i];
    planes[i][1] = glm::normalize(ahead != back ? ahead - back : -back);
    // Rounding bends a straight spine a little, and in any direction.
    if (const glm::dvec3 z = glm::cross(ahead, back);
        glm::length(z) > 1e-5 * glm::length(ahead) * glm::length(back))
      lastZ = glm::normalize(glm::dot(z, lastZ) < 0 ? -z : z);
    planes[i][2] = lastZ;
  }
  const auto bent =
      std::find_if(planes.begin(), planes.end(), [](const auto& it) { return it[2] != glm::dvec3(0); });
  const glm::dvec3 first = planes[0][1];
  const glm::dquat tilt = first.y < -1 + 1e-12
                              ? glm::dquat(0, 1, 0, 0)
                              : glm::normalize(glm::dquat(1 + first.y, first.z, 0, -first.x));
  const glm::dvec3 firstZ = bent != planes.end() ? (*bent)[2] : tilt * glm::dvec3(0, 0, 1);
  for (glm::dmat3& plane : planes) {
    if (plane[2] == glm::dvec3(0)) plane[2] = firstZ;
    plane[0] = glm::cross(plane[1], plane[2]);
  }
  return planes;
}

/// A list that is too short repeats its last.
template <class T>
T elementOf(const Value& list, std::size_t index, const T& otherwise) {
  return list.size() == 0 ? otherwise : list.view<T>()[std::min(index, list.size() - 1)];
}

std::vector<Vec3f> extrude(const FieldReader& read) {
  const Value spine = read("spine");
  const Value section = read("crossSection");
  const Value scales = read("scale");
  const Value orientations = read("orientation");
  if (spine.size() * section.size() > mostExtrudedPoints) return {};
  // Points that coincide share a plane.
  std::vector<glm::dvec3> distinct;
  std::vector<std::size_t> placeOf;
  for (const Vec3f& point : spine.view<Vec3f>()) {
    if (distinct.empty() || distinct.back() != toVector(point)) distinct.push_back(toVector(point));
    placeOf.push_back(distinct.size() - 1);
  }
  const std::vector<glm::dmat3> planes = planesAlong(distinct);
  std::vector<Vec3f> points;
  for (std::size_t i = 0; i < spine.size(); ++i) {
    const Vec2f scale = elementOf(scales, i, Vec2f{1, 1});
    const glm::dmat3 axes =
        planes[placeOf[i]] * glm::mat3_cast(toQuaternion(elementOf(orientations, i, Rotation{})));
    for (const Vec2f& point : section.view<Vec2f>()) {
      points.push_back(fromVector<Vec3f>(distinct[placeOf[i]] +
                                         axes * glm::dvec3(point.x * scale.x, 0, point.y * scale.y)));
    }
  }
  return points;
}

std::vector<Vec3f> elevate(const FieldReader& read) {
  const Value heights = read("height");
  const std::size_t width = std::max(read("xDimension").as<std::int32_t>(), 0);
  const std::size_t depth = std::max(read("zDimension").as<std::int32_t>(), 0);
  const auto xSpacing = read("xSpacing").as<float>();
  const auto zSpacing = read("zSpacing").as<float>();
  std::vector<Vec3f> points(std::min(width * depth, heights.size()));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t row = i / width;
    points[i] = {xSpacing * static_cast<float>(i % width), heights.view<float>()[i],
                 zSpacing * static_cast<float>(row)};
  }
  return points;
}

}  // namespace

std::vector<Vec3f> generatePoints(const NodeType& type, const FieldReader& read) {
  return type.name == "Extrusion" ? extrude(read) : elevate(read);
}

}  // namespace x3flow::gltf
