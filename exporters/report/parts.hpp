// What the 3D view shows of a scene, each thing as a few points in world coordinates.
#pragma once

#include "nodes/sensors/bounds.hpp"

#include <x3flow/instances.hpp>

namespace x3flow::page {

struct Part {
  /// A box is a corner and its three neighbours. A point is a transform, or a shape of unknown size.
  enum class Kind : std::uint8_t { skeleton, skin, box, point };

  Kind kind = Kind::point;
  /// Of its path, so that it stays the same when the hierarchy changes elsewhere.
  std::size_t identity = 0;
  std::uint32_t instance = 0;
  /// Pairs of joints, or the corners of triangles. A skin without any is a cloud of points.
  std::vector<std::uint32_t> indices;
  /// A skeleton's instances.
  std::vector<std::uint32_t> joints;
  /// A skin keeps every so-manyth point.
  std::size_t spacing = 1;
};

class Parts {
 public:
  static constexpr std::size_t mostPaths = 500'000;

  explicit Parts(World& world) : world_(world), instances_(world, mostPaths) {}

  /// After a step. True if all() is another list. Throws Error if USE makes too many paths.
  bool update();
  /// Skeletons come first, and then skins.
  [[nodiscard]] List<Part> all() const { return parts_; }
  /// None while it is not shown, or if they have overflowed.
  void place(const Part& part, std::vector<glm::vec3>& points);

 private:
  struct Measured {
    Bounds bounds;
    Stamp at = 0;
  };

  [[nodiscard]] const Fields& fields() const;
  [[nodiscard]] List<Vec3f> skinOf(NodeId humanoid) const;
  void list();
  /// Adds the Shape's triangles to the skin, if it is made of the skin's points.
  bool joinSkin(NodeId shape, NodeId humanoid, Part& skin) const;
  Box boxOf(NodeId shape);
  void findShown();

  World& world_;
  Instances instances_;
  std::vector<Part> parts_;
  /// By instance.
  std::vector<bool> isShown_;
  std::unordered_map<NodeId, Measured> boxes_;
};

}  // namespace x3flow::page
