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

  /// Whether a field that update() reads has changed after `since`.
  [[nodiscard]] bool changedSince(const Fields& fields, Stamp since) const {
    return revision_ != fields.revision() || inputs_.changedSince(fields, since) ||
           placements_.changedSince(fields, since);
  }
  /// Along a node's first path, which no Billboard turns. It needs no update().
  glm::dmat4 plainMatrixOf(const Fields& fields, NodeId node);
  void update(const Fields& fields, const glm::dmat4& viewer);

  /// In the order of the file. None for a node that the roots do not reach.
  [[nodiscard]] List<std::uint32_t> instancesOf(NodeId node) const;
  /// The first instance that is shown, or else the first; null if there is none.
  [[nodiscard]] const Step* bestOf(NodeId node) const;
  const Step& operator[](std::uint32_t step) const { return steps_[step]; }
  /// For any node: its parent on its first path.
  [[nodiscard]] NodeId parentOf(NodeId node) const { return parents_[indexOf(node)]; }

 private:
  /// What decides one step, besides its placement.
  struct Controls {
    enum class Kind : std::uint8_t { plain, choice, lod, billboard };
    Kind kind = Kind::plain;
    /// whichChoice, or axisOfRotation.
    Tap control;
    std::optional<Tap> visible;
    glm::dmat4 local{1};
  };

  std::vector<bool> findAncestors(const Fields& fields, List<NodeId> targets);
  void refresh(const Fields& fields);
  void tapControls(const Fields& fields);

  std::vector<NodeId> parents_;
  /// Parents come first.
  std::vector<Step> steps_;
  std::unordered_map<NodeId, std::vector<std::uint32_t>> instances_;

  std::uint64_t revision_ = 0;
  Stamp readAt_ = 0;
  /// By step.
  std::vector<Controls> controls_;
  Placements placements_;
  Inputs inputs_;
};

}  // namespace x3flow
