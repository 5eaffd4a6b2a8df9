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
  /// Boxes are remembered until this finds that something they were made from has changed, and says so.
  bool forgetIfChanged(const Fields& fields, Stamp since);

 private:
  struct Points {
    Value points;
    Box box;
  };

  Box ownBox(const Fields& fields, NodeId node);

  Revision revision_;
  Inputs inputs_;
  Placements placements_;
  std::unordered_map<NodeId, Box> boxes_;
  /// A mesh is measured again only when its points change.
  std::unordered_map<NodeId, Points> meshes_;
};

}  // namespace x3flow
