foreach(reader classic xml json events)
  add_executable(fuzz_${reader} fuzz.cpp)
  target_compile_definitions(fuzz_${reader} PRIVATE X3FLOW_READER="${reader}"
    X3FLOW_SCENES="${PROJECT_SOURCE_DIR}/scenes" X3FLOW_FUZZ="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(fuzz_${reader} PRIVATE x3flow)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()
