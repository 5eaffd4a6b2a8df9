// A Nebula clip as text, which a `data:` URL can hold.
#pragma once

#include <string>
#include <x3flow/nebula.hpp>

namespace x3flow::x3d {

/// The text of a .nanim2 file. Throws Error if a curve has a key that is not finite.
std::string nanim2Of(const NebulaClip& clip);

}  // namespace x3flow::x3d
