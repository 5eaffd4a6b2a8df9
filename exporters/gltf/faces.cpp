// The geometry that lists its own points: the face, triangle, quad, line and point sets, and ElevationGrid.
#include "exporters/gltf/faces.hpp"

#include <numbers>

namespace x3flow::gltf {
namespace {

using Indices = List<std::int32_t>;

/// Calls `visit(first, end)` for each stretch between two negative indices.
template <class Visitor>
void forEachRun(Indices indices, const Visitor& visit) {
  for (std::size_t first = 0, end = 0; first < indices.size(); first = ++end) {
    while (end < indices.size() && indices[end] >= 0) ++end;
    if (end > first) visit(first, end);
  }
}

class FaceReader {
 public:
  FaceReader(Recording& recording, NodeId geometry, const Rig* rig)
      : recording_(recording), node_(geometry), type_(recording.typeOf(geometry).name) {
    faces_.coord = type_ == "ElevationGrid" ? node_ : recording.child(node_, "coord");
    faces_.normal = recording.child(node_, "normal");
    if (rig != nullptr) {
      faces_.coord = rig->restCoord;
      if (faces_.normal != NodeId::null && faces_.normal == rig->normal) faces_.normal = rig->restNormal;
    }
    faces_.points = recording.vectors(faces_.coord);
    faces_.normals = recording.vectors(faces_.normal);
    if (const NodeId color = recording.child(node_, "color");
        recording.is(color, "Color") || recording.is(color, "ColorRGBA"))
      faces_.colors = recording.still(color, "color");
    faces_.ccw = optional("ccw", true);
    faces_.solid = optional("solid", false);
    normals_ = {optional("normalIndex", Indices()), optional("normalPerVertex", true)};
    colors_ = {optional("colorIndex", Indices()), optional("colorPerVertex", true)};
    // In the sets that have no such field, faces that share a point are smooth there (11.3.2).
    faces_.creaseAngle = optional("creaseAngle", normals_.isPerVertex ? std::numbers::pi_v<float> : 0);
  }

  Faces read() {
    if (type_.ends_with("LineSet")) faces_.kind = Faces::Kind::lines;
    if (type_ == "PointSet") faces_.kind = Faces::Kind::points;

    if (type_ == "IndexedFaceSet" || type_ == "IndexedLineSet") {
      indices_ = recording_.get<Indices>(node_, "coordIndex");
      forEachRun(*indices_, [&](std::size_t first, std::size_t end) { addRun(first, end); });
    } else if (type_ == "ElevationGrid") {
      readGrid();
    } else {
      readSet();
    }
    checkLists();
    return std::move(faces_);
  }

 private:
  /// How the normals or the colours are dealt out (13.3.6).
  struct Binding {
    [[nodiscard]] std::uint32_t of(std::size_t place, std::size_t point, std::size_t face) const {
      if (indices.empty()) return static_cast<std::uint32_t>(isPerVertex ? point : face);
      const std::size_t at = isPerVertex ? place : face;
      return at < indices.size() ? static_cast<std::uint32_t>(indices[at]) : none;
    }

    Indices indices;
    bool isPerVertex = true;
  };

  template <class T>
  T optional(std::string_view field, const T& otherwise) {
    return recording_.typeOf(node_).find(field) ? recording_.get<T>(node_, field) : otherwise;
  }

  /// `places` are in the list of indices, or without one in that of the points.
  template <class Places>
  void addFace(const Places& places) {
    const auto pointAt = [&](std::size_t place) {
      return indices_ ? static_cast<std::size_t>((*indices_)[place]) : place;
    };
    const std::size_t face = faceCount_++;
    if (std::any_of(places.begin(), places.end(),
                    [&](std::size_t it) { return pointAt(it) >= faces_.points.size(); })) {
      lacksPoints_ = true;
      return;
    }
    const std::size_t first = faces_.corners.size();
    for (const std::size_t place : places) {
      const auto point = static_cast<std::uint32_t>(pointAt(place));
      if (faces_.corners.size() > first && faces_.corners.back().point == point) continue;
      faces_.corners.push_back({point, normals_.of(place, point, face), colors_.of(place, point, face)});
    }
    // Some files close their polygons.
    if (faces_.kind == Faces::Kind::polygons && faces_.corners.size() > first + 1 &&
        faces_.corners.back().point == faces_.corners[first].point)
      faces_.corners.pop_back();
    faces_.endFace();
  }

  void addRun(std::size_t first, std::size_t end) {
    const bool isFan = type_.ends_with("FanSet");
    if (isFan || type_.ends_with("StripSet")) {
      for (std::size_t i = first + 2; i < end; ++i) {
        const std::size_t odd = (i - first) % 2;
        addFace(isFan ? std::array{first, i - 1, i} : std::array{i - 2 + odd, i - 1 - odd, i});
      }
    } else {
      places_.clear();
      for (std::size_t i = first; i < end; ++i) places_.push_back(i);
      addFace(places_);
    }
  }

  void readSet() {
    if (type_.starts_with("Indexed")) indices_ = recording_.get<Indices>(node_, "index");
    const std::size_t count = indices_ ? indices_->size() : faces_.points.size();
    if (type_.ends_with("TriangleSet") || type_.ends_with("QuadSet")) {
      const std::size_t sides = type_.ends_with("QuadSet") ? 4 : 3;
      for (std::size_t first = 0; first + sides <= count; first += sides) addRun(first, first + sides);
    } else if (indices_) {
      forEachRun(*indices_, [&](std::size_t first, std::size_t end) { addRun(first, end); });
    } else if (type_ == "PointSet") {
      addRun(0, count);
    } else {
      std::size_t first = 0;
      const char* field = type_ == "LineSet"          ? "vertexCount"
                          : type_ == "TriangleFanSet" ? "fanCount"
                                                      : "stripCount";
      for (const std::int32_t length : recording_.get<Indices>(node_, field)) {
        const std::size_t end = first + std::max(length, 0);
        lacksPoints_ |= end > count;
        addRun(std::exchange(first, end), std::min(end, count));
      }
    }
  }

  void readGrid() {
    const std::size_t width = std::max(recording_.get<std::int32_t>(node_, "xDimension"), 0);
    const std::size_t depth = std::max(recording_.get<std::int32_t>(node_, "zDimension"), 0);
    lacksPoints_ = width * depth > faces_.points.size();
    for (std::size_t i = width; i < faces_.points.size(); ++i) {
      if (i % width > 0) addFace(std::array{i - width - 1, i - 1, i, i - width});
    }
  }

  void checkLists() {
    if (lacksPoints_) recording_.warn(node_, "names points that it does not have: those faces are left out");
    const auto lacks = [&](const Value& list, std::uint32_t Corner::*index) {
      return list.size() > 0 && std::any_of(faces_.corners.begin(), faces_.corners.end(),
                                            [&](const Corner& it) { return it.*index >= list.size(); });
    };
    if (lacks(faces_.normals, &Corner::normal)) {
      recording_.warn(node_,
                      "names normals that it does not have: its own are left out, and others computed");
      faces_.normals = Value(FieldType::MFVec3f);
      faces_.normal = NodeId::null;
    }
    if (lacks(faces_.colors, &Corner::color))
      recording_.warn(node_, "names colours that it does not have: its last stands in for them");
    for (Corner& corner : faces_.corners) {
      if (faces_.normals.size() == 0) corner.normal = 0;
      corner.color = std::min<std::uint32_t>(corner.color, std::max<std::uint32_t>(colorCount(), 1) - 1);
    }
  }

  [[nodiscard]] std::uint32_t colorCount() const { return static_cast<std::uint32_t>(faces_.colors.size()); }

  Recording& recording_;
  NodeId node_;
  std::string_view type_;
  Faces faces_;
  std::optional<Indices> indices_;
  Binding normals_, colors_;
  std::size_t faceCount_ = 0;
  bool lacksPoints_ = false;
  std::vector<std::size_t> places_;
};

}  // namespace

Faces facesOf(Recording& recording, NodeId geometry, const Rig* rig) {
  const NodeType& type = recording.typeOf(geometry);
  std::optional<Faces> faces;
  if (isGeometry(type) && !recording.is(recording.child(geometry, "coord"), "GeoCoordinate")) {
    const bool isListed = type.name.ends_with("Set") || type.name == "ElevationGrid";
    faces = isListed ? FaceReader(recording, geometry, rig).read() : primitiveOf(recording, geometry);
  }
  if (!faces) {
    recording.warn(geometry, "is left out");
    return {};
  }
  const List<Vec3f> points = faces->points.view<Vec3f>();
  if (!std::all_of(faces->corners.begin(), faces->corners.end(),
                   [&](const Corner& it) { return isFinite(points[it.point]); })) {
    recording.warn(geometry, "is left out: it is too large for glTF's floats");
    return {};
  }
  return std::move(*faces);
}

}  // namespace x3flow::gltf
