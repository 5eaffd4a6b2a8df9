# `cmake --install`, the CMake package, and the .deb that `cpack` makes.
include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/x3flow)

install(TARGETS x3flow x3flow_c EXPORT x3flow-targets)
if(TARGET x3flow_command)
  install(TARGETS x3flow_command EXPORT x3flow-targets)
endif()
foreach(folder analysis c_api engine nodes parsers)
  install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
endforeach()
install(FILES CHANGELOG.md README.md TYPE DOC)
install(DIRECTORY docs examples scenes TYPE DOC)
install(EXPORT x3flow-targets NAMESPACE x3flow:: DESTINATION ${package_directory})
write_basic_package_version_file(x3flow-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/x3flow-config.cmake cmake/x3flow-testing.cmake ${PROJECT_BINARY_DIR}/x3flow-config-version.cmake
  DESTINATION ${package_directory})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The x3flow project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What linking the static library needs.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libhwy-dev, libpugixml-dev, libsimdjson-dev, libtbb-dev, zlib1g-dev")
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
