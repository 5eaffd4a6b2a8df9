// The nodes that a world's Senses look after.
#pragma once

#include <x3flow/detail/program.hpp>

namespace x3flow {

enum class Sense : std::uint8_t {
  nothing,
  touch,
  plane,
  cylinder,
  sphere,
  anchor,
  proximity,
  visibility,
  transform,
  lod,
  billboard,
  viewpoint,
  key,
  string,
};

inline Sense senseOf(const SceneGraph& graph, NodeId node) { return Sense(graph.typeOf(node).sense); }
constexpr bool isPointing(Sense sense) { return sense >= Sense::touch && sense <= Sense::sphere; }
constexpr bool isEnvironmental(Sense sense) { return sense >= Sense::proximity && sense <= Sense::billboard; }
constexpr bool takesKeys(Sense sense) { return sense >= Sense::key; }

/// Those of one scene, in the order of the file.
struct Sensors {
  static std::shared_ptr<const Sensors> of(const Program& program);

  /// Anchors too, which compete for the pointer.
  std::vector<NodeId> pointing;
  std::vector<NodeId> environmental;
  std::vector<NodeId> viewpoints;
  std::vector<NodeId> keyed;
};

}  // namespace x3flow
