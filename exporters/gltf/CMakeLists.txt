find_package(TinyGLTF REQUIRED)

target_link_libraries(x3flow_exporters PRIVATE TinyGLTF::TinyGLTF)
target_sources(x3flow_exporters PRIVATE
  curve.cpp
  document.cpp
  faces.cpp
  generated_points.cpp
  gltf.cpp
  length.cpp
  materials.cpp
  mesh.cpp
  morph.cpp
  nodes.cpp
  outline.cpp
  primitives.cpp
  recording.cpp
  rig.cpp
  shapes.cpp
  triangulation.cpp
)
