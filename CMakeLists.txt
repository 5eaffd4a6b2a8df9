cmake_minimum_required(VERSION 3.25)
project(x3flow VERSION 0.1.0 DESCRIPTION "Headless X3D and VRML event routing" LANGUAGES CXX)

option(X3FLOW_BUILD_TOOLS "Build the x3flow command" ${PROJECT_IS_TOP_LEVEL})
option(X3FLOW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(X3FLOW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without -ffp-contract=off, results would depend on where the compiler chose to fuse.
add_compile_options(-Wall -Wextra -Wshadow -Wold-style-cast -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
  -ffp-contract=off -fno-math-errno)
if(X3FLOW_SANITIZE)
  add_compile_options(-fsanitize=${X3FLOW_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${X3FLOW_SANITIZE})
endif()

# The vector loops keep vectors in arrays, which targets of unknown vector length cannot.
set(X3FLOW_VECTOR_TARGETS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

find_package(Boost 1.74 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

add_library(x3flow STATIC)
add_library(x3flow::x3flow ALIAS x3flow)
target_compile_features(x3flow PUBLIC cxx_std_20)
target_include_directories(x3flow PRIVATE ${PROJECT_SOURCE_DIR})
add_subdirectory(engine)
add_subdirectory(nodes)
add_subdirectory(parsers)

if(X3FLOW_BUILD_TOOLS OR X3FLOW_BUILD_TESTS)
  add_subdirectory(tools)
endif()
if(X3FLOW_BUILD_TESTS OR X3FLOW_SANITIZE MATCHES fuzzer)
  add_subdirectory(tests/fuzz)
endif()
if(X3FLOW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
