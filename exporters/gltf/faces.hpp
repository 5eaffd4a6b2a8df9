// Every kind of geometry in one form: lists of corners that index points, normals and colours.
#pragma once

#include "exporters/gltf/recording.hpp"

namespace x3flow::gltf {

struct Corner {
  std::uint32_t point = 0, normal = 0, color = 0;
  auto operator<=>(const Corner&) const = default;
};

struct Faces {
  enum class Kind : std::uint8_t { polygons, lines, points };

  /// Takes the corners since the last call for a face, unless they are too few for one.
  void endFace() {
    const std::size_t first = ends.empty() ? 0 : ends.back();
    if (corners.size() - first < (kind == Kind::polygons ? 3U : kind == Kind::lines ? 2U : 1U)) {
      corners.resize(first);
    } else {
      ends.push_back(static_cast<std::uint32_t>(corners.size()));
    }
  }

  Kind kind = Kind::polygons;
  std::vector<Corner> corners;
  std::vector<std::uint32_t> ends;
  /// The last two may be empty. Colours are MFColor or MFColorRGBA.
  Value points{FieldType::MFVec3f}, normals{FieldType::MFVec3f}, colors{FieldType::MFColor};
  /// The nodes that those came from, if they could move.
  NodeId coord = NodeId::null, normal = NodeId::null;
  bool ccw = true, solid = true;
  double creaseAngle = 0;
};

/// With indices that are all in range, and in the rest pose of `rig` if there is one. Names what it leaves
/// out.
Faces facesOf(Recording& recording, NodeId geometry, const Rig* rig);

/// For geometry that a few numbers describe, from Box to Extrusion. Nothing for any other.
std::optional<Faces> primitiveOf(Recording& recording, NodeId geometry);

}  // namespace x3flow::gltf
