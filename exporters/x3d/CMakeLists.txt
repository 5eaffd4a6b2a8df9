target_sources(x3flow_exporters PRIVATE classic_syntax.cpp names.cpp syntax.cpp x3d.cpp xml_syntax.cpp)
