#pragma once

#include <x3flow/detail/scene_graph.hpp>

namespace x3flow {

/// One end of a ROUTE, whose node has been found.
struct FoundEnd {
  NodeId node;
  const NodeType* type;
  std::string_view nodeName;
  std::string_view field;
};

/// Finds the fields and checks that they fit (V4.10.2). Warns, and gives nothing, if they do not.
std::optional<Route> makeRoute(const FoundEnd& from, const FoundEnd& to, Place place, Sources& sources);

/// Keeps the first of equal routes.
void dropRepeatedRoutes(std::vector<Route>& routes);

}  // namespace x3flow
