find_package(CLI11 REQUIRED)

add_executable(x3flow_command
  command/bench.cpp
  command/check.cpp
  command/diff.cpp
  command/export.cpp
  command/graph.cpp
  command/main.cpp
  command/nodes.cpp
  command/output.cpp
  command/printer.cpp
  command/report.cpp
  command/run.cpp
  command/scene_arguments.cpp
  command/test.cpp
  command/vectors.cpp
  command/why.cpp
)
x3flow_precompile(x3flow_command)
add_executable(x3flow::command ALIAS x3flow_command)
set_target_properties(x3flow_command PROPERTIES OUTPUT_NAME x3flow EXPORT_NAME command
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(x3flow_command PRIVATE X3FLOW_VERSION="${PROJECT_VERSION}")
target_include_directories(x3flow_command PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(x3flow_command PRIVATE x3flow_exporters CLI11::CLI11 fmt::fmt hwy::hwy)
target_link_options(x3flow_command PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)

add_executable(x3flow_bench_api EXCLUDE_FROM_ALL bench/api.cpp)
set_target_properties(x3flow_bench_api PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(x3flow_bench_api PRIVATE x3flow x3flow::c fmt::fmt)
