// Herbert Stocker's Damper PROTOs, which came before the Followers component and are written with Scripts.
#pragma once

#include <x3flow/detail/node_type.hpp>

namespace x3flow {

/// A type that runs the declared PROTO natively, if its name and interface are those of either edition.
/// The declared fields keep their indices, and `keepDefaults` says whether they keep their defaults too.
std::shared_ptr<NodeType> nativeDamperFor(const NodeType& declared, bool keepDefaults);

}  // namespace x3flow
