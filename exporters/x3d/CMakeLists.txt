set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS resumption.x3dv stand_ins.x3dv)
file(READ resumption.x3dv RESUMPTION)
file(READ stand_ins.x3dv STAND_INS)
configure_file(stand_ins.cpp.in stand_ins.cpp @ONLY)

target_sources(x3flow_exporters PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/stand_ins.cpp
  additions.cpp
  classic_syntax.cpp
  clip_text.cpp
  conversion.cpp
  echoes.cpp
  names.cpp
  outliner.cpp
  profile.cpp
  standing.cpp
  syntax.cpp
  urls.cpp
  xml_syntax.cpp
)
