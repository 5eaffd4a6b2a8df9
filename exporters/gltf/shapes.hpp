// Shapes as glTF meshes, with their skin weights and morph targets. Whatever USE shares is written once.
#pragma once

#include "exporters/gltf/materials.hpp"
#include "exporters/gltf/mesh.hpp"

namespace x3flow::gltf {

class Shapes {
 public:
  struct Written {
    int mesh = -1;
    /// The sampler of its morph targets' weights, if they move.
    int weights = -1;
    bool isSkinned = false;
  };

  Shapes(Recording& recording, Document& document)
      : recording_(recording), document_(document), materials_(recording, document) {}

  /// A humanoid's `skin` may hold geometry without a Shape, which then stands for one.
  /// The humanoid and the segment are the nearest around it, or null. Without a mesh if it shows nothing.
  Written write(NodeId shape, NodeId humanoid, NodeId segment);

 private:
  struct Geometry {
    /// Without a material, and without attributes if it is empty.
    tinygltf::Primitive primitive;
    Materials::Use use;
    std::vector<double> firstWeights;
    tinygltf::Value::Array targetNames;
    int weights = -1;
  };
  struct Target {
    std::string name;
    Curve weight;
    Offsets points, normals;
  };
  /// The displacers of a humanoid or segment, by the points that they move.
  struct Displacements {
    std::vector<NodeId> displacers;
    /// Which displacer, and how far.
    std::unordered_map<std::uint32_t, std::vector<std::pair<std::size_t, Vec3f>>> ofPoint;
  };

  /// `deformer` is the humanoid or segment whose points the geometry uses, or null.
  Geometry makeGeometry(NodeId node, NodeId deformer);
  void addColors(const Faces& faces, const Mesh& mesh, Geometry& geometry);
  void addInfluences(const Rig& rig, const Mesh& mesh, Geometry& geometry);
  const Displacements& displacementsOf(NodeId deformer);
  std::vector<Target> displacerTargets(NodeId deformer, const Mesh& mesh);
  void addTargets(std::vector<Target> targets, Mesh& mesh, Geometry& geometry);

  Recording& recording_;
  Document& document_;
  Materials materials_;
  /// By node and deformer.
  std::map<std::pair<NodeId, NodeId>, Geometry> geometries_;
  std::map<std::pair<NodeId, NodeId>, Written> shapes_;
  /// By geometry and material.
  std::map<std::pair<const Geometry*, int>, int> meshes_;
  std::unordered_map<NodeId, Displacements> displacements_;
};

}  // namespace x3flow::gltf
