// What the checks share. Each is in a file of its own.
#pragma once

#include "analysis/wiring.hpp"

#include <x3flow/check.hpp>

namespace x3flow {

class Findings {
 public:
  explicit Findings(const Wiring& wired) : wiring(wired), graph(wired.graph) {}

  /// Keeps the first of each kind at a place, since the instances of a PROTO share theirs.
  void add(Problem problem, bool isFault, Place place, std::string message, std::string fix);
  [[nodiscard]] bool has(Problem problem, Place place) const {
    return said_.contains({problem, place.file, place.offset});
  }
  /// As the file wrote it.
  template <class T>
  [[nodiscard]] T get(NodeId node, std::string_view field) const {
    return graph.authored(ref(node, field)).as<T>();
  }
  [[nodiscard]] FieldRef ref(NodeId node, std::string_view field) const {
    return {node, graph.typeOf(node).indexOf(field)};
  }

  const Wiring& wiring;
  const SceneGraph& graph;
  std::vector<Finding> all;

 private:
  std::set<std::tuple<Problem, std::uint32_t, std::uint32_t>> said_;
};

/// "A, B, C and 5 more"
std::string listed(const std::vector<std::string>& names, std::size_t total);

void findLooseEnds(Findings& findings, const CheckOptions& options);
void findRaces(Findings& findings);
void findCycles(Findings& findings);
void findScripts(Findings& findings);
void findSkinFaults(Findings& findings);

}  // namespace x3flow
