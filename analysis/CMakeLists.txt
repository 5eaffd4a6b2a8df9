target_sources(x3flow PRIVATE
  atomic_file.cpp
  causes.cpp
  check/check.cpp
  check/cycles.cpp
  check/loose_ends.cpp
  check/races.cpp
  check/scripts.cpp
  check/skins.cpp
  comparison.cpp
  dead_links.cpp
  derived_inputs.cpp
  diff.cpp
  explain.cpp
  history.cpp
  playback.cpp
  testing/coverage.cpp
  testing/report.cpp
  testing/runner.cpp
  testing/script_guard.cpp
  testing/test_file.cpp
  testing/test_run.cpp
  testing/trace.cpp
  testing/trace_reader.cpp
  wiring.cpp
)
target_include_directories(x3flow PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
