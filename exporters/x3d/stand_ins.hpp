// What only x3flow has, its own nodes and the state of a run, as PROTOs that other browsers can run.
#pragma once

#include <x3flow/detail/node_type.hpp>

namespace x3flow::x3d {

/// resumption.x3dv
extern const std::string_view resumptionText;
/// stand_ins.x3dv
extern const std::string_view standInText;

/// Whether it is one of those that stand_ins.x3dv has a PROTO for.
inline bool isOwnNode(const NodeType& type) {
  constexpr std::array<std::string_view, 6> names{"AnimationBehaviour", "AnimationCurves", "CurveTransform",
                                                  "CurveWeight",        "FigureClock",     "FrameAnimation"};
  return !type.isPrototype && std::find(names.begin(), names.end(), type.name) != names.end();
}

}  // namespace x3flow::x3d
