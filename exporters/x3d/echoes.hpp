// A file that is loaded announces its state: a running timer sends isActive, a sequencer its key, and a
// ProximitySensor enterTime. In an export at a time these are echoes, for the scene has answered them
// already.
#pragma once

#include "engine/fields.hpp"

namespace x3flow::x3d {

/// The written ROUTEs along which an echo would change something, such as start a timer or flip a toggle.
/// `sendsAtLoad` tells the outputs that need no event for it.
std::vector<Route> findEchoes(const Fields& fields, const std::function<bool(FieldRef)>& sendsAtLoad);

}  // namespace x3flow::x3d
