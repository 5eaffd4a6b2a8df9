// The points of an Extrusion or an ElevationGrid, which events can move although no Coordinate lists them.
#pragma once

#include <x3flow/detail/node_type.hpp>

#include <functional>

namespace x3flow::gltf {

/// An Extrusion has the product of two lists' lengths, so a small file could ask for any number.
inline constexpr std::size_t mostExtrudedPoints = 10'000'000;

inline bool generatesPoints(const NodeType& type) {
  return isStandard(type, "Extrusion") || isStandard(type, "ElevationGrid");
}

using FieldReader = std::function<Value(std::string_view field)>;

/// Row by row. None past the limit, and of a grid only those that have a height.
std::vector<Vec3f> generatePoints(const NodeType& type, const FieldReader& read);

}  // namespace x3flow::gltf
