#include "exporters/gltf/triangulation.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <deque>

namespace x3flow::gltf {
namespace {

using Point = glm::dvec2;
using Triangle = std::array<Point, 3>;

/// Positive if `c` lies left of the line from `a` to `b`.
double turnOf(const Point& a, const Point& b, const Point& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct Box {
  [[nodiscard]] bool meets(const Triangle& t) const {
    const Point low = glm::min(t[0], glm::min(t[1], t[2]));
    const Point high = glm::max(t[0], glm::max(t[1], t[2]));
    if (low.x > most.x || low.y > most.y || high.x < least.x || high.y < least.y) return false;
    const auto reaches = [&](const Point& a, const Point& b) {
      return turnOf(a, b, {b.y > a.y ? least.x : most.x, b.x > a.x ? most.y : least.y}) >= 0;
    };
    return reaches(t[0], t[1]) && reaches(t[1], t[2]) && reaches(t[2], t[0]);
  }

  Point least, most;
};

/// Ear clipping, of a counterclockwise polygon.
class Ears {
 public:
  explicit Ears(std::vector<Point> points) : points_(std::move(points)) {
    const auto count = static_cast<std::uint32_t>(points_.size());
    for (std::uint32_t i = 0; i < count; ++i) ring_.push_back({(i + count - 1) % count, (i + 1) % count});
    for (std::uint32_t i = 0; i < count; ++i) {
      if (turnAt(i) <= 0) dents_.push_back(i);
    }
    boxes_.resize(dents_.size());
    sortDents(0, dents_.size());
  }

  void clip(std::vector<std::uint32_t>& corners) {
    std::size_t left = points_.size();
    std::uint32_t kept = 0;
    const auto cut = [&](std::uint32_t corner) {
      const Link link = ring_[corner];
      corners.insert(corners.end(), {link.before, corner, link.after});
      ring_[link.before].after = link.after;
      ring_[link.after].before = link.before;
      ring_[corner].isCut = true;
      kept = link.after;
      --left;
    };
    // Cutting an ear changes only its neighbours, unless the outline touches itself. Hence the further
    // rounds.
    for (int round = 0; round < 8 && left > 3; ++round) {
      std::deque<std::uint32_t> candidates{kept};
      while (candidates.size() < left) candidates.push_back(ring_[candidates.back()].after);
      for (; !candidates.empty() && left > 3; candidates.pop_front()) {
        const std::uint32_t corner = candidates.front();
        if (ring_[corner].isCut || !isEar(corner)) continue;
        cut(corner);
        // The next corner waits its turn, or a fan of ever longer slivers would grow from here.
        if (candidates.size() > 1 && candidates[1] == kept) candidates.pop_front();
        candidates.insert(candidates.end(), {ring_[corner].before, kept});
      }
    }
    while (left > 2) cut(kept);
  }

 private:
  struct Link {
    std::uint32_t before, after;
    bool isCut = false;
  };

  [[nodiscard]] Triangle triangleAt(std::uint32_t corner) const {
    return {points_[ring_[corner].before], points_[corner], points_[ring_[corner].after]};
  }
  [[nodiscard]] double turnAt(std::uint32_t corner) const {
    const Triangle t = triangleAt(corner);
    return turnOf(t[0], t[1], t[2]);
  }

  [[nodiscard]] bool isEar(std::uint32_t corner) const {
    const Triangle t = triangleAt(corner);
    const double turn = turnAt(corner);
    // A repeated point, or a spike without width, covers nothing.
    if (turn == 0) return glm::dot(t[1] - t[0], t[2] - t[1]) <= 0;
    return turn > 0 && !holdsDent(t, 0, dents_.size());
  }

  /// Makes a k-d tree of a range, whose middle element is its root.
  void sortDents(std::size_t first, std::size_t end) {
    if (first == end) return;
    const std::size_t middle = (first + end) / 2;
    Box& box = boxes_[middle] = {points_[dents_[first]], points_[dents_[first]]};
    for (std::size_t i = first; i < end; ++i)
      box = {glm::min(box.least, points_[dents_[i]]), glm::max(box.most, points_[dents_[i]])};
    const int axis = box.most.x - box.least.x > box.most.y - box.least.y ? 0 : 1;
    std::nth_element(dents_.data() + first, dents_.data() + middle, dents_.data() + end,
                     [&](std::uint32_t a, std::uint32_t b) { return points_[a][axis] < points_[b][axis]; });
    sortDents(first, middle);
    sortDents(middle + 1, end);
  }

  [[nodiscard]] bool holdsDent(const Triangle& t, std::size_t first, std::size_t end) const {
    const std::size_t middle = (first + end) / 2;
    if (first == end || !boxes_[middle].meets(t)) return false;
    const std::uint32_t dent = dents_[middle];
    const Point& p = points_[dent];
    if (!ring_[dent].isCut && p != t[0] && p != t[1] && p != t[2] && Box{p, p}.meets(t)) return true;
    return holdsDent(t, first, middle) || holdsDent(t, middle + 1, end);
  }

  std::vector<Point> points_;
  std::vector<Link> ring_;
  /// The corners that were not convex at the start. If an ear holds any corner, it holds one of them.
  std::vector<std::uint32_t> dents_;
  std::vector<Box> boxes_;
};

bool isConvex(List<glm::dvec3> polygon, const glm::dvec3& normal) {
  const std::size_t count = polygon.size();
  for (std::size_t i = 0; i < count; ++i) {
    const glm::dvec3& corner = polygon[(i + 1) % count];
    if (glm::dot(glm::cross(corner - polygon[i], polygon[(i + 2) % count] - corner), normal) <= 0)
      return false;
  }
  return true;
}

}  // namespace

glm::dvec3 normalOf(List<glm::dvec3> polygon) {
  glm::dvec3 area(0);
  for (std::size_t i = 2; i < polygon.size(); ++i)
    area += glm::cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  const double length = glm::length(area);
  return length > 0 ? area / length : area;
}

void triangulate(List<glm::dvec3> polygon, const glm::dvec3& normal, std::vector<std::uint32_t>& corners) {
  if (polygon.size() == 3 || normal == glm::dvec3(0) || isConvex(polygon, normal)) {
    for (std::uint32_t i = 2; i < polygon.size(); ++i) corners.insert(corners.end(), {0, i - 1, i});
    return;
  }
  // Dropping an axis rounds nothing, so points that are in line stay so.
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  std::vector<Point> points;
  for (const glm::dvec3& point : polygon)
    points.emplace_back(point[(axis + 1) % 3],
                        normal[axis] > 0 ? point[(axis + 2) % 3] : -point[(axis + 2) % 3]);
  Ears(std::move(points)).clip(corners);
}

}  // namespace x3flow::gltf
