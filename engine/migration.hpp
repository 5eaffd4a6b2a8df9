// Carries a run's state over to one of a changed scene, in which every node has kept its id.
#pragma once

#include "engine/run.hpp"

namespace x3flow {

/// The contents of the Inlines that were `reloaded` start afresh.
void migrate(const Run& old, Run& run, List<Reload> reloaded);

}  // namespace x3flow
