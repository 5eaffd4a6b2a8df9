// Cuts polygons into triangles.
#pragma once

#include <x3flow/types.hpp>

#include <glm/vec3.hpp>

#include <vector>

namespace x3flow::gltf {

/// Of unit length, on the side from which the corners run counterclockwise. Zero for a polygon without area.
glm::dvec3 normalOf(List<glm::dvec3> polygon);

/// Appends three corners for each triangle, in the polygon's own winding. It may be concave, and may reach
/// holes through cuts. One that crosses itself gets as many triangles, though some may overlap.
void triangulate(List<glm::dvec3> polygon, const glm::dvec3& normal, std::vector<std::uint32_t>& corners);

}  // namespace x3flow::gltf
