// A humanoid's joints, and their matrices in the humanoid's own coordinates.
#pragma once

#include "nodes/hanim/deformer.hpp"

namespace x3flow {

/// Whether the humanoid's binding pose is to be ignored. Adds the field that it reads to `inputs`.
bool saysBasic(const Fields& fields, NodeId humanoid, Inputs& inputs);

class Skeleton {
 public:
  /// A joint or what carries one, and the frame that it stands in.
  struct Link {
    NodeId node;
    std::uint32_t parent;
  };

  Skeleton() = default;
  /// Walks `skeleton`, since real files leave `joints` out.
  Skeleton(const Fields& fields, NodeId humanoid);
  /// Adds the fields that it reads to `inputs`.
  void readBindingPose(const Fields& fields, NodeId humanoid, Inputs& inputs);

  [[nodiscard]] List<NodeId> joints() const { return joints_; }
  /// Frame 0 is the humanoid's; frame i + 1 is that of link i, and comes after its parent.
  [[nodiscard]] List<Link> links() const { return links_; }
  [[nodiscard]] std::uint32_t frameOf(std::size_t joint) const { return frameOfJoint_[joint]; }
  [[nodiscard]] Affine<float> binding(std::size_t joint) const {
    return bindings_.empty() ? Affine<float>() : bindings_[joint];
  }
  /// Rereads the fields that changed after `since`, and says whether any did.
  bool refresh(const Fields& fields, Stamp since) { return placements_.refreshAll(fields, since); }
  /// Computes the matrices from what was read.
  void pose();
  /// From the skin as it was bound to the skin as posed.
  [[nodiscard]] const Affine<float>& matrix(std::size_t joint) const {
    return bindings_.empty() ? frames_[frameOfJoint_[joint]] : bound_[joint];
  }

 private:
  /// By link.
  Placements placements_;
  std::vector<Link> links_;
  std::vector<Affine<float>> frames_;

  std::vector<NodeId> joints_;
  std::vector<std::uint32_t> frameOfJoint_;
  /// By joint, or empty without a binding pose.
  std::vector<Affine<float>> bindings_;
  std::vector<Affine<float>> bound_;
};

}  // namespace x3flow
