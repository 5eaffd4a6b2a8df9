target_sources(x3flow_exporters PRIVATE connections.cpp dot.cpp reach.cpp route_graph.cpp)
