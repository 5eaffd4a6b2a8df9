// The box around a node and all below it.
#pragma once

#include "nodes/inputs.hpp"
#include "nodes/sensors/geometry.hpp"

namespace x3flow {

class Bounds {
 public:
  /// Before the node's own transform. A written bboxSize counts; otherwise the primitives and the points of
  /// Coordinate nodes do.
  Box of(const Fields& fields, NodeId node);
  /// Whether anything has changed that was read since forgetInputs().
  [[nodiscard]] bool changedSince(const Fields& fields, Stamp since) const {
    return inputs_.changedSince(fields, since) || placements_.changedSince(fields, since);
  }
  void forgetInputs() {
    inputs_.clear();
    placements_ = {};
  }

 private:
  struct Points {
    Value points;
    Box box;
  };

  Box ownBox(const Fields& fields, NodeId node);

  Inputs inputs_;
  Placements placements_;
  /// A mesh is measured again only when its points change.
  std::unordered_map<NodeId, Points> meshes_;
};

}  // namespace x3flow
