// A humanoid's skin in glTF's terms: weights that are positive and add up to 1, and displacers that act
// before the joints do.
#pragma once

#include "engine/run.hpp"
#include "exporters/gltf/morph.hpp"
#include "nodes/hanim/skeleton.hpp"

namespace x3flow::gltf {

class Rig {
 public:
  /// What glTF calls a joint.
  struct Bone {
    /// In the skeleton. Frame 0, the humanoid's own, holds what no joint moves.
    std::uint32_t frame = 0;
    Affine<float> binding;
    /// It stands in a copy of the skeleton that is scaled by this.
    float scale = 1;
  };
  struct Influence {
    std::uint32_t bone;
    float weight;
  };

  Rig(Run& run, NodeId humanoid);

  /// Called for every frame.
  void record(Run& run, Frame frame);
  void finish() { correction_.finish(); }

  /// The Coordinate and Normal that shapes share with the humanoid, and those that hold the rest pose.
  NodeId coord, normal, restCoord, restNormal;
  std::vector<Skeleton::Link> links;
  /// The frame of each link's node.
  std::unordered_map<NodeId, std::uint32_t> frames;
  std::vector<Bone> bones;
  std::vector<NodeId> displacers;

  /// The heaviest first.
  [[nodiscard]] List<Influence> influencesOn(std::size_t point) const;
  /// A displacer moves along its own joint's axes, and a morph target along the blend of the point's joints.
  /// This morph makes up the difference, for the points that have one.
  [[nodiscard]] const Morph& correction() const { return correction_; }
  [[nodiscard]] List<std::uint32_t> correctedPoints() const { return correctedPoints_; }
  /// False if the joints flattened such a point's axes, so that no morph could move it as its displacer did.
  [[nodiscard]] bool isExact() const { return isExact_; }

 private:
  struct Push {
    std::uint32_t displacer, joint;
    Vec3f step;
  };
  struct Corrected {
    std::vector<Influence> influences;
    std::vector<Push> pushes;
  };

  const Value& read(Run& run, std::string_view field) const;
  void findCorrected(Run& run);
  void makeWeightsConvex();

  NodeId humanoid_;
  /// By point, and then for those that a longer list may add.
  std::vector<std::vector<Influence>> influences_;
  std::vector<std::uint32_t> correctedPoints_;
  std::vector<Corrected> corrected_;
  Morph correction_{{}, 0};
  bool wasDisplaced_ = false;
  bool isExact_ = true;
};

}  // namespace x3flow::gltf
