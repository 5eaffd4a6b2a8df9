find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(${doctest_DIR}/doctest.cmake)

add_library(test_support STATIC support/main.cpp support/random_graph.cpp support/support.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC x3flow doctest::doctest fmt::fmt hwy::hwy PRIVATE rapidcheck ZLIB::ZLIB)
target_compile_definitions(test_support PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  X3FLOW_SOURCE="${PROJECT_SOURCE_DIR}"
  X3FLOW_COMMAND="$<TARGET_FILE:x3flow_command>"
  ${X3FLOW_VECTOR_TARGETS}
)
# Optimising the tests would take longer than running them.
target_compile_options(test_support PUBLIC -O0)

add_executable(tests
  analysis/check_test.cpp
  analysis/diff_test.cpp
  analysis/explain_test.cpp
  analysis/testing_test.cpp
  c_api/c_api_test.cpp
  engine/cascade_test.cpp
  engine/edits_test.cpp
  engine/model_test.cpp
  engine/text_test.cpp
  engine/world_test.cpp
  nodes/followers_test.cpp
  nodes/frame_animation_test.cpp
  nodes/hanim_test.cpp
  nodes/host_nodes_test.cpp
  nodes/interpolation_test.cpp
  nodes/motion_test.cpp
  nodes/rendering_test.cpp
  nodes/scene_nodes_test.cpp
  nodes/sensors_test.cpp
  nodes/time_sensor_test.cpp
  parsers/motion_machine_test.cpp
  parsers/nebula_test.cpp
  parsers/structure_test.cpp
  parsers/syntax_test.cpp
  tools/command_test.cpp
  tools/small_cases_test.cpp
)
target_link_libraries(tests PRIVATE test_support x3flow_exporters x3flow::c simdjson::simdjson)
add_dependencies(tests x3flow_command)
x3flow_precompile(tests <doctest/doctest.h>)
doctest_discover_tests(tests)

add_subdirectory(exporters/gltf)
add_subdirectory(exporters/graph)
add_subdirectory(exporters/report)
add_subdirectory(exporters/x3d)

add_executable(allocation_test engine/allocation_test.cpp)
target_link_libraries(allocation_test PRIVATE test_support)
doctest_discover_tests(allocation_test)

# Apart, so that ThreadSanitizer need not build the rest.
add_executable(threads_test engine/threads_test.cpp)
target_link_libraries(threads_test PRIVATE test_support)
add_test(NAME threads_test COMMAND threads_test)
