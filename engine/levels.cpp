#include "engine/levels.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/range/iterator_range.hpp>

#include <numeric>

namespace x3flow {

std::vector<Level> levelsOf(std::size_t vertexCount, const std::vector<Arc>& arcs) {
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, std::uint32_t, std::uint32_t>;
  if (vertexCount == 0) return {};
  const Graph graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(),
                    static_cast<std::uint32_t>(vertexCount));
  std::vector<std::uint32_t> componentOf(vertexCount);
  std::vector<Level> components(boost::strong_components(
      graph, boost::make_iterator_property_map(componentOf.begin(), get(boost::vertex_index, graph))));

  // Tarjan's algorithm finishes a component after all that it leads to, so descending numbers go with the
  // arcs.
  std::vector<std::uint32_t> sourcesFirst(vertexCount);
  std::iota(sourcesFirst.begin(), sourcesFirst.end(), 0);
  std::stable_sort(sourcesFirst.begin(), sourcesFirst.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return componentOf[a] > componentOf[b]; });
  for (const std::uint32_t vertex : sourcesFirst) {
    Level& from = components[componentOf[vertex]];
    from.component = componentOf[vertex];
    for (const std::uint32_t next : boost::make_iterator_range(adjacent_vertices(vertex, graph))) {
      Level& to = components[componentOf[next]];
      if (&to == &from) {
        from.inCycle = true;
      } else {
        to.depth = std::max(to.depth, from.depth + 1);
      }
    }
  }

  std::vector<Level> levels;
  levels.reserve(vertexCount);
  for (const std::uint32_t component : componentOf) levels.push_back(components[component]);
  return levels;
}

}  // namespace x3flow
