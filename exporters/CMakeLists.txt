# Apart from the engine, which needs none of the libraries that these do.
add_library(x3flow_exporters STATIC)
target_include_directories(x3flow_exporters PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(x3flow_exporters PUBLIC x3flow PRIVATE fmt::fmt glm::glm)
x3flow_precompile(x3flow_exporters <glm/gtc/quaternion.hpp>)
add_subdirectory(gltf)
add_subdirectory(graph)
add_subdirectory(report)
add_subdirectory(x3d)
