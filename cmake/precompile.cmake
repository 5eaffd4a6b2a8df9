# x3flow_precompile(TARGET [HEADER...]): nearly every source file would parse these headers again.
function(x3flow_precompile target)
  if(PROJECT_IS_TOP_LEVEL)
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <memory_resource> <mutex>
      <numeric> <optional> <set> <span> <unordered_map> <unordered_set> <variant> <vector> ${ARGN})
  endif()
endfunction()
