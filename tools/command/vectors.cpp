// Highway 1.0.3's shared library calibrates a timer whenever it is loaded, which takes longer than all the
// rest of a small run. Its dispatch needs only the two functions below, so the command has its own, and the
// linker drops the library.
#include "tools/command/vectors.hpp"

#include "tools/command/commands.hpp"

#include <hwy/targets.h>

#include <cstdlib>

#if HWY_ARCH_X86

std::int64_t hwy::SupportedTargets() {
  const char* widest = std::getenv("X3FLOW_VECTORS");
  return x3flow::command::targetsUpTo(widest != nullptr && *widest != '\0' ? widest : "avx512");
}

hwy::ChosenTarget& hwy::GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

#endif

void x3flow::command::chooseVectors() { hwy::GetChosenTarget().Update(hwy::SupportedTargets()); }
