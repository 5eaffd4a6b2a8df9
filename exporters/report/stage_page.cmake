# cmake -DNPM=npm -DSTAGE=DIRECTORY [-DEXTRA=FILE] -P stage_page.cmake
#
# Copies the page's sources and installs its packages beside them, so that none land among the sources.
# A script that includes this may set `npm_options` and `may_fail`, and reads `npm_status`.
file(REMOVE_RECURSE ${STAGE}/src)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/page/ ${EXTRA} DESTINATION ${STAGE})

file(SHA256 ${STAGE}/package-lock.json lock)
set(installed ${STAGE}/node_modules/.${lock})
set(npm_status 0)
if(NOT EXISTS ${installed})
  execute_process(COMMAND ${NPM} ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error ${npm_options}
    WORKING_DIRECTORY ${STAGE} RESULT_VARIABLE npm_status OUTPUT_QUIET)
  if(npm_status EQUAL 0)
    file(TOUCH ${installed})
  elseif(NOT may_fail)
    message(FATAL_ERROR "npm could not install the packages of the report's page")
  endif()
endif()
