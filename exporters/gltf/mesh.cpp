#include "exporters/gltf/mesh.hpp"

#include "exporters/gltf/triangulation.hpp"
#include "nodes/math.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <numeric>

namespace x3flow::gltf {
namespace {

// Files write pi as 3.14, to mean that nothing is creased.
constexpr double noCrease = 3.14;

/// glTF takes only normals of unit length.
glm::dvec3 unit(const glm::dvec3& vector, const glm::dvec3& otherwise) {
  if (const double length = glm::length(vector); length > 1e-12) return vector / length;
  return otherwise == glm::dvec3(0) ? glm::dvec3(0, 1, 0) : otherwise;
}

void sortUnique(std::vector<std::uint32_t>& numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

}  // namespace

Mesh::Mesh(const Faces& faces, bool deforms) : ends_(faces.ends), ccw_(faces.ccw) {
  for (std::size_t face = 0; face < ends_.size(); ++face) addFace(faces, face);
  const bool needsNormals =
      faces.kind == Faces::Kind::polygons && faces.normals.size() == 0 && (!deforms || faces.creaseAngle > 0);
  std::vector<Corner> corners = faces.corners;
  if (needsNormals && faces.creaseAngle < noCrease) findCreases(corners, faces.creaseAngle);
  mergeCorners(faces, corners);
  if (needsNormals) computeNormals();
}

// For now, the indices are those of corners.
void Mesh::addFace(const Faces& faces, std::size_t face) {
  const std::uint32_t first = startOf(face);
  faceOf_.resize(ends_[face], static_cast<std::uint32_t>(face));
  if (faces.kind != Faces::Kind::polygons) {
    faceNormals_.emplace_back(0);
    for (std::uint32_t corner = first; corner < ends_[face]; ++corner) {
      if (faces.kind == Faces::Kind::lines && corner > first + 1) indices.push_back(corner - 1);
      indices.push_back(corner);
    }
    return;
  }
  polygon_.clear();
  for (std::uint32_t corner = first; corner < ends_[face]; ++corner)
    polygon_.push_back(toVector(faces.points.view<Vec3f>()[faces.corners[corner].point]));
  const glm::dvec3 normal = normalOf(polygon_);
  faceNormals_.push_back(ccw_ ? normal : -normal);
  const std::size_t start = indices.size();
  triangulate(polygon_, normal, indices);
  for (std::size_t i = start; i < indices.size(); ++i) indices[i] += first;
  if (!ccw_) std::reverse(indices.data() + start, indices.data() + indices.size());
}

// Two faces are smooth across the edge that they share if they meet at less than the crease angle (11.2.3).
void Mesh::findCreases(std::vector<Corner>& corners, double creaseAngle) const {
  struct Edge {
    std::uint64_t points;
    /// The corners at its lower and its higher point.
    std::uint32_t low, high;
  };
  std::vector<Edge> edges;
  for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
    const std::uint32_t face = faceOf_[corner];
    Edge edge{0, corner, corner + 1 == ends_[face] ? startOf(face) : corner + 1};
    if (corners[edge.low].point > corners[edge.high].point) std::swap(edge.low, edge.high);
    edge.points = std::uint64_t{corners[edge.low].point} << 32U | corners[edge.high].point;
    edges.push_back(edge);
  }
  std::stable_sort(edges.begin(), edges.end(),
                   [](const Edge& a, const Edge& b) { return a.points < b.points; });
  // Faces in one plane share their vertices whatever the angle.
  const double leastCosine = std::min(std::cos(std::max(creaseAngle, 0.0)), 1 - 1e-12);
  boost::disjoint_sets_with_storage<> smooth(corners.size());
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const Edge& a = edges[i - 1];
    const Edge& b = edges[i];
    if (a.points != b.points ||
        glm::dot(faceNormals_[faceOf_[a.low]], faceNormals_[faceOf_[b.low]]) <= leastCosine)
      continue;
    smooth.union_set(a.low, b.low);
    smooth.union_set(a.high, b.high);
  }
  for (std::uint32_t corner = 0; corner < corners.size(); ++corner)
    corners[corner].normal = smooth.find_set(corner);
}

void Mesh::mergeCorners(const Faces& faces, const std::vector<Corner>& corners) {
  sortedCorners_.resize(corners.size());
  std::iota(sortedCorners_.begin(), sortedCorners_.end(), 0);
  std::stable_sort(sortedCorners_.begin(), sortedCorners_.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return corners[a] < corners[b]; });
  vertexOf_.resize(corners.size());
  for (std::uint32_t i = 0; i < corners.size(); ++i) {
    const std::uint32_t index = sortedCorners_[i];
    if (const Corner& corner = corners[index]; vertices.empty() || vertices.back() != corner) {
      vertices.push_back(corner);
      firstCorner_.push_back(i);
      positions.push_back(faces.points.view<Vec3f>()[corner.point]);
      if (faces.normals.size() > 0) {
        const glm::dvec3 given = toVector(faces.normals.view<Vec3f>()[corner.normal]);
        normals.push_back(fromVector<Vec3f>(unit(given, faceNormals_[faceOf_[index]])));
      }
    }
    vertexOf_[index] = static_cast<std::uint32_t>(vertices.size() - 1);
  }
  firstCorner_.push_back(static_cast<std::uint32_t>(corners.size()));
  for (std::uint32_t& index : indices) index = vertexOf_[index];
}

void Mesh::computeNormals() {
  for (std::uint32_t i = 0; i < vertices.size(); ++i) {
    const bool follows =
        i > 0 && vertices[i].point == vertices[i - 1].point && vertices[i].normal == vertices[i - 1].normal;
    leaderOf_.push_back(follows ? leaderOf_.back() : i);
  }
  sums_.assign(vertices.size(), glm::dvec3(0));
  for (std::size_t corner = 0; corner < vertexOf_.size(); ++corner)
    sums_[leaderOf_[vertexOf_[corner]]] += faceNormals_[faceOf_[corner]];
  for (const std::uint32_t leader : leaderOf_) {
    const glm::dvec3& firstFace = faceNormals_[faceOf_[sortedCorners_[firstCorner_[leader]]]];
    normals.push_back(fromVector<Vec3f>(unit(sums_[leader], firstFace)));
  }
}

Offsets Mesh::turnNormals(const Offsets& moves) {
  if (sums_.empty()) return {};
  moves_.resize(vertices.size(), glm::dvec3(0));
  turns_.resize(vertices.size(), glm::dvec3(0));
  std::vector<std::uint32_t> faces;
  for (const auto& [vertex, move] : moves) {
    moves_[vertex] = toVector(move);
    for (std::uint32_t i = firstCorner_[vertex]; i < firstCorner_[vertex + 1]; ++i)
      faces.push_back(faceOf_[sortedCorners_[i]]);
  }
  sortUnique(faces);

  std::vector<std::uint32_t> leaders;
  for (const std::uint32_t face : faces) {
    const auto own = List<std::uint32_t>(vertexOf_).subspan(startOf(face), ends_[face] - startOf(face));
    polygon_.clear();
    for (const std::uint32_t vertex : own) polygon_.push_back(toVector(positions[vertex]) + moves_[vertex]);
    const glm::dvec3 turn = normalOf(polygon_) * (ccw_ ? 1.0 : -1.0) - faceNormals_[face];
    for (const std::uint32_t vertex : own) turns_[leaders.emplace_back(leaderOf_[vertex])] += turn;
  }
  sortUnique(leaders);
  for (const auto& move : moves) moves_[move.first] = glm::dvec3(0);

  Offsets offsets;
  for (const std::uint32_t leader : leaders) {
    const glm::dvec3 old = toVector(normals[leader]);
    const glm::dvec3 turn = unit(sums_[leader] + std::exchange(turns_[leader], glm::dvec3(0)), old) - old;
    if (glm::length(turn) < 1e-6) continue;
    for (std::uint32_t vertex = leader; vertex < vertices.size() && leaderOf_[vertex] == leader; ++vertex)
      offsets.emplace_back(vertex, fromVector<Vec3f>(turn));
  }
  return offsets;
}

}  // namespace x3flow::gltf
