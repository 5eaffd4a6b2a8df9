#pragma once

#include "exporters/x3d/outline.hpp"
#include "exporters/x3d/x3d.hpp"

namespace x3flow::x3d {

/// Gives a place to each node that has none, and to all that need one a name that is unique and that the
/// encoding allows. A META notes each name that had to change.
void settleNames(Outline& outline, X3dOptions::Encoding encoding);

}  // namespace x3flow::x3d
