// Loops of ROUTEs, which the compiler has already found.
#include "analysis/check/findings.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

struct Cycle {
  /// The first that was written.
  std::uint32_t route = none;
  std::set<NodeId> nodes;
  bool isEntered = false;
};

bool canStartItself(const Findings& findings, NodeId node) {
  const NodeType& type = findings.graph.typeOf(node);
  if (isTimer(type)) return findings.get<bool>(node, "loop") && findings.get<bool>(node, "enabled");
  return findings.wiring.actsByItself(node) || type.sense != 0 || isScript(type) || type.isPrototype;
}

}  // namespace

void findCycles(Findings& findings) {
  const Wiring& wiring = findings.wiring;
  std::map<std::uint32_t, Cycle> cycles;
  for (const Wire& wire : wiring.all()) {
    const std::uint32_t id = cycleOf(wiring.program, wire.to);
    if (id == none) continue;
    Cycle& cycle = cycles[id];
    if (cycleOf(wiring.program, wire.from) != id) {
      cycle.isEntered = true;
      continue;
    }
    cycle.nodes.insert({wire.from.node, wire.to.node});
    if (wiring.routeOf(wire).kind == Route::Kind::written) cycle.route = std::min(cycle.route, wire.position);
  }
  for (const auto& [id, cycle] : cycles) {
    if (cycle.route == none) continue;
    std::vector<std::string> names;
    for (const NodeId node : cycle.nodes) names.push_back(findings.graph.pathOf(node));
    const bool isLive =
        cycle.isEntered || std::any_of(cycle.nodes.begin(), cycle.nodes.end(),
                                       [&](NodeId node) { return canStartItself(findings, node); });
    findings.add(
        Problem::cycle, false, findings.graph.routes[cycle.route].place,
        fmt::format("the ROUTEs through {} form a loop, {}", listed(names, names.size()),
                    isLive ? "which is cut where an output would send twice in one timestamp"
                           : "which nothing outside it starts"),
        isLive ? "if the loop is not meant, remove one of its ROUTEs" : "route a sensor or a timer into it");
  }
}

}  // namespace x3flow
