target_sources(x3flow PRIVATE
  cascade.cpp
  compiler.cpp
  derivers.cpp
  diagnostic.cpp
  field_names.cpp
  fields.cpp
  levels.cpp
  migration.cpp
  node_type.cpp
  ports.cpp
  program.cpp
  relay.cpp
  run.cpp
  scanner.cpp
  scene.cpp
  scene_graph.cpp
  sources.cpp
  spelling.cpp
  store.cpp
  text.cpp
  turn.cpp
  types.cpp
  value.cpp
  watches.cpp
  world.cpp
  world_state.cpp
)
target_include_directories(x3flow PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(x3flow PRIVATE Boost::headers FastFloat::fast_float fmt::fmt TBB::tbb)
