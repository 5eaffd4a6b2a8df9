// Appearances as glTF materials.
#pragma once

#include "exporters/gltf/document.hpp"
#include "exporters/gltf/recording.hpp"

namespace x3flow::gltf {

/// X3D's colours go to the screen as they are, and glTF's are linear. Alpha stays. All end up from 0 to 1.
glm::vec4 toLinear(const glm::vec4& color);

class Materials {
 public:
  /// What a material has to know of the geometry that it is on.
  struct Use {
    bool isSolid = true;
    /// Lines and points without normals are not.
    bool isLit = true;
    /// Those of vertices replace the material's own.
    bool hasColors = false, hasAlphas = false;
    bool isTranslucent = false;
    auto operator<=>(const Use&) const = default;
  };

  Materials(Recording& recording, Document& document) : recording_(recording), document_(document) {}

  /// The index of a Shape's material. Names what it leaves out.
  int of(NodeId shape, const Use& use);

 private:
  void nameLosses(NodeId appearance, NodeId material);
  tinygltf::Material make(NodeId node, const Use& use);
  /// Returns the first value.
  std::vector<double> animate(const Curve& curve, int width, std::string_view property);

  Recording& recording_;
  Document& document_;
  /// By material node, use, alpha mode and cutoff.
  std::map<std::tuple<NodeId, Use, std::string, float>, int> made_;
};

}  // namespace x3flow::gltf
