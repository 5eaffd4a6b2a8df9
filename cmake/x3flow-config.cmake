# Gives x3flow::x3flow (C++), x3flow::c, x3flow::command and x3flow_add_tests().
include(CMakeFindDependencyMacro)

# Only the static C++ library needs these, and some cannot be found without a C++ compiler.
if(CMAKE_CXX_COMPILER_LOADED)
  foreach(dependency fmt hwy pugixml simdjson TBB ZLIB)
    find_dependency(${dependency})
  endforeach()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/x3flow-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/x3flow-testing.cmake)
