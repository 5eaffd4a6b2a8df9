set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS stand_ins.x3dv)
file(READ stand_ins.x3dv STAND_INS)
configure_file(stand_ins.cpp.in stand_ins.cpp @ONLY)

target_sources(x3flow_exporters PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/stand_ins.cpp
  classic_syntax.cpp
  conversion.cpp
  names.cpp
  outliner.cpp
  profile.cpp
  standing.cpp
  syntax.cpp
  urls.cpp
  xml_syntax.cpp
)
