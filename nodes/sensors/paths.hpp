// The paths from the scene's roots to some nodes: where each instance is, and whether it is shown.
#pragma once

#include "nodes/inputs.hpp"
#include "nodes/sensors/geometry.hpp"

namespace x3flow {

class Paths {
 public:
  /// Paths can be exponentially many, so only a node's first count.
  static constexpr std::size_t mostInstances = 64;

  /// One instance of a node.
  struct Step {
    NodeId node = NodeId::null;
    std::uint32_t parent = none;
    /// Its place in the `children` of a Switch or LOD.
    std::int32_t choice = -1;
    /// With the node's own transform.
    glm::dmat4 matrix{1};
    bool isShown = true;
    /// The child that a Switch or LOD shows.
    std::int32_t chosen = -1;
    /// A Billboard's turn toward the viewer.
    glm::dquat facing{1, 0, 0, 0};
  };

  /// Valid until Fields::graphRevision changes.
  Paths(const Fields& fields, List<NodeId> targets);

  /// Whether a field that a step has been worked out from has changed after `since`.
  [[nodiscard]] bool changedSince(Stamp since) const {
    return revision_ != fields_.revision() || inputs_.changedSince(fields_, since) ||
           placements_.changedSince(fields_, since);
  }
  /// Along a node's first path, which no Billboard turns. It needs no update().
  glm::dmat4 plainMatrixOf(NodeId node);
  /// Each step is worked out again when it is next asked for.
  void update(const glm::dmat4& viewer);

  /// In the order of the file. None for a node that the roots do not reach.
  [[nodiscard]] List<std::uint32_t> instancesOf(NodeId node) const;
  /// The first instance that is shown, or else the first; null if there is none.
  const Step* bestOf(NodeId node);
  const Step& operator[](std::uint32_t step) {
    if (controls_[step].update != updates_) workOut(step);
    return steps_[step];
  }
  /// Only its node, parent and choice are sure to be right.
  [[nodiscard]] const Step& outlineOf(std::uint32_t step) const { return steps_[step]; }
  /// For any node: its parent on its first path.
  [[nodiscard]] NodeId parentOf(NodeId node) const { return parents_[indexOf(node)]; }

 private:
  /// What decides one step, besides its placement.
  struct Controls {
    enum class Kind : std::uint8_t { plain, choice, lod, billboard };
    Kind kind = Kind::plain;
    /// whichChoice, axisOfRotation, or an LOD's center.
    Tap control;
    Tap range;
    std::int32_t lastLevel = 0;
    std::optional<Tap> visible;
    std::uint32_t placement = 0;
    glm::dmat4 local{1};
    Stamp readAt = 0;
    /// The revision that its taps are from, and the update that its step is from.
    std::uint64_t revision = 0;
    std::uint64_t update = 0;
  };

  std::vector<bool> findAncestors(List<NodeId> targets);
  void dropStaleTaps();
  void tapControls(NodeId node, Controls& controls);
  const Controls& refresh(std::uint32_t index);
  void workOut(std::uint32_t index);

  const Fields& fields_;
  std::vector<NodeId> parents_;
  /// Parents come first.
  std::vector<Step> steps_;
  std::unordered_map<NodeId, std::vector<std::uint32_t>> instances_;

  std::uint64_t revision_ = 0;
  std::uint64_t updates_ = 0;
  glm::dmat4 viewer_{1};
  std::vector<std::uint32_t> stale_;
  /// By step.
  std::vector<Controls> controls_;
  Placements placements_;
  Inputs inputs_;
};

}  // namespace x3flow
