add_library(x3flow_c SHARED fields.cpp gestures.cpp graph.cpp worlds.cpp)
add_library(x3flow::c ALIAS x3flow_c)
set_target_properties(x3flow_c PROPERTIES
  EXPORT_NAME c
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
)
target_include_directories(x3flow_c
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}
)
target_link_libraries(x3flow_c PRIVATE x3flow fmt::fmt)
# Only the C functions are exported, so a host can use the C++ library of another version beside it.
target_link_options(x3flow_c PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
