target_sources(x3flow PRIVATE
  cascade.cpp
  change_feed.cpp
  compiler.cpp
  derivers.cpp
  diagnostic.cpp
  draft.cpp
  field_names.cpp
  fields.cpp
  hierarchy.cpp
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
  world_graph.cpp
  world_snapshots.cpp
  world_state.cpp
)
target_include_directories(x3flow PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(x3flow PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:FastFloat::fast_float> fmt::fmt TBB::tbb)
