target_sources(x3flow PRIVATE
  assembly.cpp
  builder.cpp
  builder_statements.cpp
  census.cpp
  checks.cpp
  classic_reader.cpp
  elements.cpp
  expander.cpp
  export_notes.cpp
  helper_nodes.cpp
  importers/bvh.cpp
  importers/figure.cpp
  importers/motion_machine.cpp
  importers/nebula.cpp
  importers/scene_writer.cpp
  json_reader.cpp
  library.cpp
  lines.cpp
  load.cpp
  routes.cpp
  text.cpp
  timeline.cpp
  urls.cpp
  xml_reader.cpp
)
target_include_directories(x3flow PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(x3flow PRIVATE pugixml::pugixml simdjson::simdjson ZLIB::ZLIB)
