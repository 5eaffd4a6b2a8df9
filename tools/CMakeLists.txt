find_package(CLI11 REQUIRED)

add_executable(x3flow_command
  command/bench.cpp
  command/main.cpp
  command/nodes.cpp
  command/output.cpp
  command/printer.cpp
  command/run.cpp
)
set_target_properties(x3flow_command PROPERTIES OUTPUT_NAME x3flow RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(x3flow_command PRIVATE X3FLOW_VERSION="${PROJECT_VERSION}")
target_include_directories(x3flow_command PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(x3flow_command PRIVATE x3flow CLI11::CLI11 fmt::fmt)
