option(X3FLOW_REPORT "Build the page of `x3flow report`, whose libraries come from npm" ON)
set(X3FLOW_PAGE_STAGE ${PROJECT_BINARY_DIR}/page CACHE INTERNAL "Where the page's packages are installed")

if(X3FLOW_REPORT)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)
  add_custom_command(OUTPUT ${X3FLOW_PAGE_STAGE}/bundled.html ${embedded}
    COMMAND ${CMAKE_COMMAND} -DSTAGE=${X3FLOW_PAGE_STAGE} -DWITH_CHECKS=${X3FLOW_BUILD_TESTS}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/build_page.cmake
    DEPENDS ${page_sources} build_page.cmake report_page.cpp.in
    COMMENT "Bundling the report's page"
    VERBATIM)
else()
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/no_report_page.cpp)
  set(PAGE "")
  configure_file(report_page.cpp.in ${embedded} @ONLY)
endif()

# A target of this directory, since only those can use its custom command.
add_library(x3flow_report_page STATIC ${embedded})
target_compile_features(x3flow_report_page PRIVATE cxx_std_20)

target_sources(x3flow_exporters PRIVATE
  cascades.cpp
  chains.cpp
  firings.cpp
  lanes.cpp
  motion.cpp
  parts.cpp
  report.cpp
  report_data.cpp
  series.cpp
  survey.cpp
)
target_link_libraries(x3flow_exporters PRIVATE x3flow_report_page ZLIB::ZLIB)
