set(written ${CMAKE_CURRENT_BINARY_DIR}/written)

add_executable(gltf_test gltf_test.cpp viewer.cpp)
target_link_libraries(gltf_test PRIVATE test_support x3flow_exporters glm::glm simdjson::simdjson)
target_compile_definitions(gltf_test PRIVATE X3FLOW_GLB_FOLDER="${written}")
add_dependencies(gltf_test x3flow_command)
add_test(NAME gltf_clean COMMAND ${CMAKE_COMMAND} -E rm -rf ${written})
add_test(NAME gltf_test COMMAND gltf_test)

# Khronos's validator reads every file that gltf_test has written. Without npm these two fail to run.
foreach(file package.json package-lock.json validate.mjs)
  configure_file(${file} ${file} COPYONLY)
endforeach()
add_test(NAME gltf_fetch_validator COMMAND npm ci --ignore-scripts --prefer-offline --no-audit --no-fund)
add_test(NAME gltf_validator COMMAND node validate.mjs ${written})

set_tests_properties(gltf_clean PROPERTIES FIXTURES_SETUP no_glb_files)
set_tests_properties(gltf_test PROPERTIES FIXTURES_REQUIRED no_glb_files FIXTURES_SETUP glb_files)
set_tests_properties(gltf_fetch_validator PROPERTIES FIXTURES_SETUP validator)
set_tests_properties(gltf_validator PROPERTIES FIXTURES_REQUIRED "glb_files;validator")
