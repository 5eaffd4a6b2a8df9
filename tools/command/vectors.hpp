// Which of Highway's targets the command runs on an x86 processor.
#pragma once

#include <x3flow/diagnostic.hpp>

#include <hwy/detect_targets.h>

#include <cstdint>

namespace x3flow::command {

#if HWY_ARCH_X86
/// Those that this processor has, up to `widest`.
inline std::int64_t targetsUpTo(std::string_view widest) {
  if (widest != "sse4" && widest != "avx2" && widest != "avx512")
    throw Error("X3FLOW_VECTORS must be sse4, avx2 or avx512");
  // As in hwy/ops/set_macros-inl.h. F16C, which Clang 14 cannot ask for, is in every processor with FMA.
  const bool sse4 = __builtin_cpu_supports("ssse3") && __builtin_cpu_supports("sse4.1") &&
                    __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                    __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && widest != "sse4" && __builtin_cpu_supports("avx2") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && widest != "avx2" && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
}
#endif

}  // namespace x3flow::command
