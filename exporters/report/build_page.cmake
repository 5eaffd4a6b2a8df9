# Makes page.html and report_page.cpp in the working directory. Out of the registry's reach the rest of x3flow
# still builds; page.html is then missing, so that the next build tries again.
set(STAGE ${CMAKE_CURRENT_BINARY_DIR}/page)
set(npm_options --omit=dev --fetch-retries=1 --fetch-retry-mintimeout=1000)
set(may_fail TRUE)
include(${CMAKE_CURRENT_LIST_DIR}/stage_page.cmake)

set(page ${CMAKE_CURRENT_BINARY_DIR}/page.html)
file(REMOVE ${page})
set(PAGE "")
if(npm_status EQUAL 0)
  execute_process(COMMAND ${NPM} run --silent bundle -- ${page} WORKING_DIRECTORY ${STAGE} COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${page} PAGE)
else()
  message(WARNING "npm could not fetch the page's libraries, so `x3flow report` will not work")
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/report_page.cpp.in report_page.cpp @ONLY)
