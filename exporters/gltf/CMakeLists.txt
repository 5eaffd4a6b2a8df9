target_sources(x3flow_exporters PRIVATE gltf.cpp)
