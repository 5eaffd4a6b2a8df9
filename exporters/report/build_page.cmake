# cmake -DSTAGE=DIRECTORY -DWITH_CHECKS=ON|OFF -P build_page.cmake
#
# Bundles a copy of page/ in STAGE, so that no package lands among the sources, and writes report_page.cpp to the
# working directory. Without npm or its registry the rest of x3flow still builds. bundled.html is then missing, so
# that the next build tries again.
cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE ${STAGE}/src ${STAGE}/bundled.html)
file(GLOB sources ${CMAKE_CURRENT_LIST_DIR}/page/*)
file(COPY ${sources} DESTINATION ${STAGE} PATTERN node_modules EXCLUDE)

if(WITH_CHECKS)
  set(packages --include=dev)
else()
  set(packages --omit=dev)
endif()
file(SHA256 ${STAGE}/package-lock.json lock)
set(installed ${STAGE}/node_modules/.${lock}${packages})
if(NOT EXISTS ${installed})
  execute_process(
    COMMAND npm ci ${packages} --engine-strict --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
      --fetch-retries=1 --fetch-retry-mintimeout=1000 --fetch-timeout=30000
    WORKING_DIRECTORY ${STAGE} RESULT_VARIABLE status OUTPUT_QUIET)
  if(status EQUAL 0)
    file(TOUCH ${installed})
  endif()
endif()

if(EXISTS ${installed})
  execute_process(COMMAND node bundle.js WORKING_DIRECTORY ${STAGE} COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${STAGE}/bundled.html PAGE)
else()
  message(WARNING "`x3flow report` will not work, since `npm ci` failed (${status}). It needs Node.js 18 or later, "
    "npm and its registry; -DX3FLOW_REPORT=OFF does without.")
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/report_page.cpp.in report_page.cpp @ONLY)
