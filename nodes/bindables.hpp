#pragma once

#include <x3flow/detail/cascade.hpp>

namespace x3flow {

/// The top of the binding stack that `member` belongs to, which is known before frame 0 announces it.
NodeId topOfStack(const Cascade& cascade, NodeId member);

}  // namespace x3flow
