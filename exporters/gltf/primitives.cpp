// The geometry that a few numbers describe (13.3, 14.3).
#include "exporters/gltf/faces.hpp"

#include "exporters/gltf/generated_points.hpp"
#include "nodes/math.hpp"

#include <numbers>

namespace x3flow::gltf {
namespace {

using std::numbers::pi;

/// Of a full circle.
constexpr std::uint32_t sides = 32;

class Modeller {
 public:
  Modeller(Recording& recording, NodeId node) : recording_(recording), node_(node) {}

  std::optional<Faces> model() {
    static const std::map<std::string_view, void (Modeller::*)()> kinds{
        {"Box", &Modeller::box},
        {"Cone", &Modeller::cone},
        {"Cylinder", &Modeller::cylinder},
        {"Sphere", &Modeller::sphere},
        {"Extrusion", &Modeller::extrusion},
        {"Arc2D", &Modeller::arc},
        {"ArcClose2D", &Modeller::closedArc},
        {"Circle2D", &Modeller::circle},
        {"Disk2D", &Modeller::disk},
        {"Polyline2D", &Modeller::polyline},
        {"Polypoint2D", &Modeller::polypoint},
        {"Rectangle2D", &Modeller::rectangle},
        {"TriangleSet2D", &Modeller::triangles}};
    const auto kind = kinds.find(recording_.typeOf(node_).name);
    if (kind == kinds.end()) return std::nullopt;
    (this->*kind->second)();
    faces_.solid = recording_.typeOf(node_).find("solid") && get<bool>("solid");
    faces_.points = Value::of(List<Vec3f>(points_));
    faces_.normals = Value::of(List<Vec3f>(normals_));
    return std::move(faces_);
  }

 private:
  /// A circle around the y axis, and its normal, each as a distance from that axis and a height.
  struct Ring {
    glm::dvec2 place, normal;
  };

  template <class T>
  T get(std::string_view field) {
    return recording_.get<T>(node_, field);
  }

  void addCorner(std::size_t point) {
    const auto index = static_cast<std::uint32_t>(point);
    faces_.corners.push_back({index, normals_.empty() ? 0 : index});
  }
  void addCorner(const glm::dvec3& point) {
    addCorner(points_.size());
    points_.push_back(fromVector<Vec3f>(point));
  }
  void addFlatFace(List<Vec2f> points) {
    for (const Vec2f& point : points) addCorner({point.x, point.y, 0});
    faces_.endFace();
  }

  /// The rings go upward on the outside.
  void revolve(const std::vector<Ring>& rings) {
    const std::size_t first = points_.size();
    for (const Ring& ring : rings) {
      for (std::uint32_t i = 0; i < sides; ++i) {
        const double sine = std::sin(2 * pi * i / sides);
        const double cosine = std::cos(2 * pi * i / sides);
        points_.push_back(fromVector<Vec3f>({ring.place.x * sine, ring.place.y, ring.place.x * cosine}));
        normals_.push_back(fromVector<Vec3f>({ring.normal.x * sine, ring.normal.y, ring.normal.x * cosine}));
      }
    }
    for (std::size_t ring = 1; ring < rings.size(); ++ring) {
      const std::size_t upper = first + ring * sides;
      for (std::uint32_t i = 0; i < sides; ++i) {
        addCorner(upper - sides + i);
        if (rings[ring - 1].place.x != 0) addCorner(upper - sides + (i + 1) % sides);
        if (rings[ring].place.x != 0) addCorner(upper + (i + 1) % sides);
        addCorner(upper + i);
        faces_.endFace();
      }
    }
  }

  void box() {
    const glm::dvec3 half = glm::abs(toVector(get<Vec3f>("size"))) / 2.0;
    for (int face = 0; face < 6; ++face) {
      const double side = face < 3 ? 1 : -1;
      for (const glm::dvec2& corner : {glm::dvec2(1, 1), {-1, 1}, {-1, -1}, {1, -1}}) {
        glm::dvec3 point;
        point[face % 3] = side;
        point[(face + 1) % 3] = corner.x * side;
        point[(face + 2) % 3] = corner.y;
        addCorner(point * half);
      }
      faces_.endFace();
    }
  }

  void cone() {
    const double radius = get<float>("bottomRadius");
    const double top = get<float>("height") / 2;
    if (get<bool>("bottom")) revolve({{{0, -top}, {0, -1}}, {{radius, -top}, {0, -1}}});
    if (get<bool>("side")) revolve({{{radius, -top}, {2 * top, radius}}, {{0, top}, {2 * top, radius}}});
  }

  void cylinder() {
    const double radius = get<float>("radius");
    const double top = get<float>("height") / 2;
    if (get<bool>("bottom")) revolve({{{0, -top}, {0, -1}}, {{radius, -top}, {0, -1}}});
    if (get<bool>("side")) revolve({{{radius, -top}, {1, 0}}, {{radius, top}, {1, 0}}});
    if (get<bool>("top")) revolve({{{radius, top}, {0, 1}}, {{0, top}, {0, 1}}});
  }

  void sphere() {
    std::vector<Ring> rings;
    for (std::uint32_t i = 0; i <= sides / 2; ++i) {
      const double angle = 2 * pi * i / sides;
      const glm::dvec2 normal(i == sides / 2 ? 0 : std::sin(angle), -std::cos(angle));
      rings.push_back({normal * double{get<float>("radius")}, normal});
    }
    revolve(rings);
  }

  void extrusion() {
    const auto spine = recording_.first(node_, "spine").as<List<Vec3f>>();
    const auto section = recording_.first(node_, "crossSection").as<List<Vec2f>>();
    if (spine.size() < 2 || section.size() < 2) return;
    const List<Vec3f> points = recording_.vectors(node_).view<Vec3f>();
    if (points.empty()) {
      return recording_.warn(
          node_, "is left out: it has more than " + std::to_string(mostExtrudedPoints) + " points");
    }
    points_.assign(points.begin(), points.end());
    faces_.coord = node_;
    faces_.ccw = get<bool>("ccw");
    faces_.creaseAngle = get<float>("creaseAngle");
    // Where it closes, faces share their points, so that it can be smooth there.
    const std::size_t width = section.size();
    const std::size_t around = width - (section.front() == section.back() ? 1 : 0);
    const bool isLoop = recording_.morph(node_) == nullptr &&
                        std::equal(points_.end() - std::ssize(section), points_.end(), points_.begin());
    const std::size_t along = spine.size() - (isLoop ? 1 : 0);
    const auto corner = [&](std::size_t i, std::size_t j) { addCorner(i % along * width + j % around); };
    for (std::size_t i = 1; i < spine.size(); ++i) {
      for (std::size_t j = 1; j < width; ++j) {
        corner(i - 1, j - 1);
        corner(i - 1, j);
        corner(i, j);
        corner(i, j - 1);
        faces_.endFace();
      }
    }
    for (std::size_t j = around; get<bool>("beginCap") && j-- > 0;) corner(0, j);
    faces_.endFace();
    for (std::size_t j = 0; get<bool>("endCap") && j < around; ++j) corner(spine.size() - 1, j);
    faces_.endFace();
  }

  /// Counterclockwise, with both ends. Equal angles mean a full circle.
  static std::vector<Vec2f> arcOf(double radius, double start = 0, double end = 0) {
    double sweep = std::fmod(end - start, 2 * pi);
    if (sweep <= 1e-6) sweep += 2 * pi;
    const auto steps = static_cast<int>(std::ceil(sweep / (2 * pi) * sides));
    std::vector<Vec2f> points;
    for (int i = 0; i <= steps; ++i) {
      const double angle = start + sweep * i / steps;
      points.push_back(fromVector<Vec2f>({radius * std::cos(angle), radius * std::sin(angle)}));
    }
    return points;
  }
  std::vector<Vec2f> ownArc() {
    return arcOf(get<float>("radius"), get<float>("startAngle"), get<float>("endAngle"));
  }

  void addLine(List<Vec2f> points) {
    faces_.kind = Faces::Kind::lines;
    addFlatFace(points);
  }
  void arc() { addLine(ownArc()); }
  void circle() { addLine(arcOf(get<float>("radius"))); }
  void polyline() { addLine(get<List<Vec2f>>("lineSegments")); }

  void closedArc() {
    const std::vector<Vec2f> rim = ownArc();
    const Vec2f hub = get<std::string>("closureType") == "CHORD" ? rim[0] : Vec2f{};
    for (std::size_t i = 1; i < rim.size(); ++i) {
      if (rim[i - 1] != hub) addFlatFace(std::array{hub, rim[i - 1], rim[i]});
    }
  }

  void disk() {
    const std::vector<Vec2f> inner = arcOf(get<float>("innerRadius"));
    const std::vector<Vec2f> outer = arcOf(get<float>("outerRadius"));
    if (inner == outer) return addLine(outer);
    if (inner[0] == Vec2f{}) return addFlatFace(List<Vec2f>(outer).first(sides));
    for (std::size_t i = 1; i < outer.size(); ++i)
      addFlatFace(std::array{inner[i - 1], outer[i - 1], outer[i], inner[i]});
  }

  void polypoint() {
    faces_.kind = Faces::Kind::points;
    addFlatFace(get<List<Vec2f>>("point"));
  }

  void rectangle() {
    const float x = get<Vec2f>("size").x / 2;
    const float y = get<Vec2f>("size").y / 2;
    addFlatFace(std::array<Vec2f, 4>{{{x, y}, {-x, y}, {-x, -y}, {x, -y}}});
  }

  void triangles() {
    const auto points = get<List<Vec2f>>("vertices");
    for (std::size_t i = 0; i + 3 <= points.size(); i += 3) addFlatFace(points.subspan(i, 3));
  }

  Recording& recording_;
  NodeId node_;
  Faces faces_;
  std::vector<Vec3f> points_, normals_;
};

}  // namespace

std::optional<Faces> primitiveOf(Recording& recording, NodeId geometry) {
  return Modeller(recording, geometry).model();
}

}  // namespace x3flow::gltf
