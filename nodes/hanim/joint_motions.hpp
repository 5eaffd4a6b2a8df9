// Carries the poses that HAnimMotions send to the joints that they name.
#pragma once

#include "nodes/helpers.hpp"

namespace x3flow {

/// Gives a humanoid a helper for each joint of each of its motions.
void connectMotions(Helpers& helpers);

}  // namespace x3flow
