// Placements and cameras as glTF nodes, with the channels that move them.
#pragma once

#include "exporters/gltf/document.hpp"
#include "exporters/gltf/recording.hpp"

namespace x3flow::gltf {

/// An X3D node's coordinates: those of a glTF node, moved by an offset that its children must add.
struct Anchor {
  /// -1 for the scene's own.
  int node = -1;
  glm::vec4 offset{0};
};

class Nodes {
 public:
  Nodes(Recording& recording, Document& document)
      : recording_(recording), document_(document), model_(document.model) {}

  int add(const Anchor& parent, const std::string& name);
  /// One that hides what is under it while its scale is 0.
  int addShown(const Anchor& parent, const std::string& name, const Curve& scale);
  /// T C R SR S -SR -C (10.4.4), in as few of glTF's T R S as hold it. The last of them has the name.
  Anchor place(NodeId node, const std::string& name, const Anchor& parent);
  void addCamera(NodeId viewpoint, const std::string& name, const Anchor& parent);

 private:
  /// Tells curves apart, so that the copies of a node share their samplers.
  using Source = std::tuple<const Curve*, NodeId, std::string_view>;
  /// One field of an X3D node, over the run.
  struct Track {
    Curve curve;
    Source source;
  };

  [[nodiscard]] Track track(NodeId node, std::string_view field) const;
  void set(int index, std::string_view path, const Curve& curve, const Source& source,
           const Document::Output& output);
  void translate(int node, const Track& by, const glm::vec4& offset, float sign = 1);
  void rotate(int node, const Track& by, float sign = 1);

  Recording& recording_;
  Document& document_;
  tinygltf::Model& model_;
  /// Also by what the output makes of 1 and of 0, which fixes it.
  std::map<std::tuple<Source, std::vector<double>, std::vector<double>>, int> samplers_;
};

}  // namespace x3flow::gltf
