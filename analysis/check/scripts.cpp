// What depends on each Script.
#include "analysis/check/findings.hpp"

#include <fmt/core.h>

#include <unordered_set>

namespace x3flow {
namespace {

/// Following every Script to the end would take quadratic time.
constexpr std::size_t mostFollowed = 1000;

/// The fields downstream at which events end, and whether those are all.
std::pair<std::vector<FieldRef>, bool> endsBelow(const Wiring& wiring, NodeId script) {
  std::vector<FieldRef> ends;
  std::unordered_set<std::uint64_t> seen;
  std::vector<List<Wire>> pending{wiring.outOf(script)};
  std::size_t followed = 0;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    for (const Wire& wire : pending[next]) {
      if (++followed > mostFollowed) return {ends, false};
      if (!seen.insert(wire.to.key()).second) continue;
      const List<Wire> onward =
          wiring.graph.info(wire.to).port != noPort ? wiring.outOf(wire.to.node) : wiring.outOf(wire.to);
      if (onward.empty()) ends.push_back(wire.to);
      pending.push_back(onward);
    }
  }
  return {ends, true};
}

}  // namespace

void findScripts(Findings& findings) {
  const SceneGraph& graph = findings.graph;
  for (std::uint32_t index = 0; index < graph.nodes.size(); ++index) {
    const NodeId script{index};
    if (!isScript(graph.typeOf(script)) || findings.has(Problem::script, graph[script].place)) continue;
    const auto [ends, isAll] = endsBelow(findings.wiring, script);
    std::vector<std::string> names;
    for (const FieldRef end : ends) names.push_back(graph.pathOf(end));
    for (const FieldValue& field : graph.valuesOf(script)) {
      if (scalarOf(field.value.type()) != Scalar::Node ||
          graph.typeOf(script).fields[field.field].name == "metadata")
        continue;
      for (const NodeId held : field.value.view<NodeId>()) {
        if (held != NodeId::null && held != script) names.push_back(graph.pathOf(held));
      }
    }
    const std::string dependants =
        names.empty() ? ""
                      : fmt::format("; on it {} {}{}", names.size() == 1 ? "depends" : "depend",
                                    listed(names, names.size()), isAll ? "" : " at least");
    findings.add(Problem::script, false, graph[script].place,
                 findings.wiring.describe(script) + " is not executed" + dependants,
                 fmt::format("in a test, `stub {}` and play its outputs; in a host, attach a behaviour to it",
                             stubNameOf(graph, script)));
  }
}

}  // namespace x3flow
