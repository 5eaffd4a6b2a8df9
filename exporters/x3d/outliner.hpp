#pragma once

#include "exporters/x3d/conversion.hpp"
#include "exporters/x3d/outline.hpp"

namespace x3flow::x3d {

/// Fills an outline with a document's statements. `scope` is the document's instance in the running scene,
/// whose values it then takes, or `none`.
void drawOutline(Conversion& conversion, const Document& document, std::uint32_t scope, Outline& outline);

}  // namespace x3flow::x3d
