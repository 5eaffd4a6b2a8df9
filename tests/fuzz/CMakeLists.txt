# Without libFuzzer one target is still compiled, so that it keeps up with the library.
if(X3FLOW_SANITIZE MATCHES fuzzer)
  set(readers classic xml json events nebula figure bvh)
else()
  set(readers events)
endif()

foreach(reader ${readers})
  if(X3FLOW_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${reader} fuzz.cpp)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT fuzz.cpp)
  endif()
  target_compile_definitions(fuzz_${reader} PRIVATE X3FLOW_READER="${reader}"
    X3FLOW_SCENES="${PROJECT_SOURCE_DIR}/scenes" X3FLOW_FUZZ="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(fuzz_${reader} PRIVATE x3flow)
endforeach()
