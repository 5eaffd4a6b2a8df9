target_sources(x3flow_exporters PRIVATE x3d.cpp)
