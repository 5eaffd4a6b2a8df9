// The route graph, for Graphviz.
#pragma once

#include <x3flow/scene.hpp>

namespace x3flow {

/// Fields, or patterns with `*`. With any, the graph holds only what leads to the first kind and what follows
/// from the second.
struct DotOptions {
  std::vector<std::string> upstream, downstream;
};

/// Throws Error for a name that is not in the scene.
std::string toDot(const Scene& scene, const DotOptions& options = {});

}  // namespace x3flow
