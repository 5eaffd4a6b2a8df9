option(X3FLOW_REPORT "Build the page of `x3flow report`, if npm is there to fetch its libraries" ON)
find_program(X3FLOW_NPM npm)

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
if(X3FLOW_REPORT AND X3FLOW_NPM)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)
  add_custom_command(OUTPUT ${embedded} ${CMAKE_CURRENT_BINARY_DIR}/page.html
    COMMAND ${CMAKE_COMMAND} -DNPM=${X3FLOW_NPM} -P ${CMAKE_CURRENT_SOURCE_DIR}/build_page.cmake
    DEPENDS ${page_sources} build_page.cmake stage_page.cmake report_page.cpp.in
    COMMENT "Bundling the report's page"
    VERBATIM)
else()
  if(X3FLOW_REPORT)
    message(WARNING "npm was not found, so `x3flow report` will not work; -DX3FLOW_REPORT=OFF accepts that")
  endif()
  set(PAGE "")
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/no_report_page.cpp)
  configure_file(report_page.cpp.in ${embedded} @ONLY)
endif()

# A target of this directory, since only those can use its custom command.
add_library(x3flow_report_page STATIC ${embedded})
target_compile_features(x3flow_report_page PRIVATE cxx_std_20)

target_sources(x3flow_exporters PRIVATE
  cascades.cpp
  chains.cpp
  lanes.cpp
  motion.cpp
  parts.cpp
  report.cpp
  report_data.cpp
  series.cpp
  survey.cpp
)
target_link_libraries(x3flow_exporters PRIVATE x3flow_report_page ZLIB::ZLIB)
