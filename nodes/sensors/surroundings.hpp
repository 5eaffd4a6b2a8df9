// The viewer, and the nodes that respond to where it is (22, 23.4).
#pragma once

#include "engine/run.hpp"
#include "nodes/sensors/bounds.hpp"
#include "nodes/sensors/kinds.hpp"
#include "nodes/sensors/paths.hpp"

namespace x3flow {

class Surroundings {
 public:
  /// What one node has last sent.
  struct Told {
    bool isActive = false;
    std::optional<std::int32_t> level;
    Vec3f position;
    Rotation orientation;
    Vec3f centerOfRotation;
  };

  /// What a snapshot keeps.
  struct State {
    /// As the host last gave it.
    Viewer given;
    /// Until then, the viewer is at the bound Viewpoint.
    bool isMoved = false;
    bool isJustMoved = false;
    NodeId viewpoint = NodeId::null;
    std::unordered_map<NodeId, Told> told;
  };

  Surroundings(State& state, const Sensors& sensors) : state_(state), sensors_(sensors) {}

  void sense(Run& run);
  Viewer viewer(Run& run);
  /// Notices another bound Viewpoint.
  void followBinding(const Run& run);
  /// The state has been replaced.
  void unsettle() { isUnsettled_ = true; }
  static glm::dmat4 matrixOf(const Viewer& viewer);

 private:
  /// A sensor's box.
  struct Region {
    Tap enabled, center, size;
    NodeId target = NodeId::null;
  };

  void prepare(Run& run);
  [[nodiscard]] std::optional<Box> boxOf(const Fields& fields, std::size_t sensor) const;
  bool announce(Run& run, NodeId node, Told& told, bool isActive);
  template <class T>
  void tell(Run& run, NodeId node, std::string_view field, T& told, const T& value, bool always);
  void senseProximity(Run& run, std::size_t sensor, const glm::dmat4& eye);
  void senseVisibility(Run& run, std::size_t sensor, const Viewer& viewer, const glm::dmat4& fromWorld);
  void senseTransform(Run& run, std::size_t sensor);
  void senseLevel(Run& run, NodeId node);
  bool turnBillboards(Run& run);

  State& state_;
  const Sensors& sensors_;

  std::optional<Paths> paths_;
  std::uint64_t graphRevision_ = 0;
  std::uint64_t revision_ = 0;
  /// By environmental sensor.
  std::vector<Region> regions_;
  Inputs inputs_;
  Bounds bounds_;
  std::optional<Viewer> sensedFrom_;
  Stamp sensedAt_ = 0;
  /// There may be something to send although no input has changed.
  bool isUnsettled_ = false;
};

}  // namespace x3flow
