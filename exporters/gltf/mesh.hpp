// Faces as a GPU takes them: vertices that each have one point, normal and colour, and indices into those.
#pragma once

#include "exporters/gltf/faces.hpp"

namespace x3flow::gltf {

/// What a morph target adds to some vertices, which are in ascending order.
using Offsets = std::vector<std::pair<std::uint32_t, Vec3f>>;

class Mesh {
 public:
  /// Flat faces that will deform get no normals, for glTF then has the viewer compute them as they move.
  Mesh(const Faces& faces, bool deforms);

  /// How normals that were computed here change when the vertices move. It costs the faces that are touched.
  Offsets turnNormals(const Offsets& moves);

  /// Sorted by point.
  std::vector<Corner> vertices;
  std::vector<Vec3f> positions, normals;
  /// Three for each triangle, two for each line, or one for each point.
  std::vector<std::uint32_t> indices;

 private:
  [[nodiscard]] std::uint32_t startOf(std::size_t face) const { return face == 0 ? 0 : ends_[face - 1]; }
  void addFace(const Faces& faces, std::size_t face);
  void findCreases(std::vector<Corner>& corners, double creaseAngle) const;
  void mergeCorners(const Faces& faces, const std::vector<Corner>& corners);
  void computeNormals();

  std::vector<std::uint32_t> ends_;
  bool ccw_;
  /// By face.
  std::vector<glm::dvec3> faceNormals_;
  /// By corner.
  std::vector<std::uint32_t> faceOf_, vertexOf_;
  /// The corners in the order of their vertices, and where those of each vertex start.
  std::vector<std::uint32_t> sortedCorners_, firstCorner_;
  /// Vertices that differ only in colour have one normal, and the first of them holds the sum of its faces'.
  std::vector<std::uint32_t> leaderOf_;
  std::vector<glm::dvec3> sums_;

  std::vector<glm::dvec3> polygon_;
  /// By vertex, and zero between two calls.
  std::vector<glm::dvec3> moves_, turns_;
};

}  // namespace x3flow::gltf
