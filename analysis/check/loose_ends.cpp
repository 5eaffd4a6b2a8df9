// Nodes that nothing drives or starts, and nodes whose events go nowhere. Only the first dead link is named,
// not all that hangs on it.
#include <x3flow/detail/agenda.hpp>
#include "analysis/check/findings.hpp"
#include "nodes/sensors/kinds.hpp"

#include <fmt/core.h>

#include <unordered_set>

namespace x3flow {
namespace {

class LooseEnds {
 public:
  LooseEnds(Findings& findings, const CheckOptions& options)
      : findings_(findings), wiring_(findings.wiring), graph_(findings.graph), options_(options) {
    for (const Forward& forward : graph_.forwards) offered_.insert(forward.to.key());
    for (const RejectedRoute& route : graph_.rejectedRoutes) meantToSend_.insert(route.from);
    for (const Scope& scope : graph_.scopes) {
      for (const auto& [name, local] : scope.names->exports)
        shared_.insert(NodeId{scope.firstNode + indexOf(local)});
    }
    for (std::uint32_t index = 0; index < graph_.nodes.size(); ++index) {
      if (!isScript(*graph_.nodes[index].type)) continue;
      hasScripts_ = true;
      for (const FieldValue& field : graph_.valuesOf(NodeId{index})) {
        if (scalarOf(field.value.type()) != Scalar::Node) continue;
        for (const NodeId held : field.value.view<NodeId>()) shared_.insert(graph_.standsFor(held));
      }
    }
  }

  void look(NodeId node) {
    const NodeType& type = graph_.typeOf(node);
    const Sense sense = senseOf(graph_, node);
    const bool isSensor =
        isPointing(sense) || takesKeys(sense) || (isEnvironmental(sense) && sense < Sense::lod);
    // Bindables, media, Inlines, motions, frame animations and the host's nodes do their work without a ROUTE
    // out.
    const bool isMachinery = type.behaviour != nullptr && !type.hostBehaviour &&
                             !type.behaviour->reactsAsOne && !type.find("load") && !type.find("bboxSize") &&
                             type.name != "HAnimMotion";
    const bool isHelper =
        graph_.ownerOf(node) != NodeId::null && graph_.typeOf(graph_.ownerOf(node)).addHelpers != nullptr;
    if ((!isSensor && !isMachinery) || isHelper || shared_.contains(node)) return;
    if (wiring_.outOf(node).empty()) {
      if (!meantToSend_.contains(node)) sayUnused(node);
    } else if (isTimer(type)) {
      lookAtTimer(node);
    } else if (isMachinery && !type.find("isLoaded") && type.name != "FigureClock") {
      lookAtInputs(node);
    }
  }

 private:
  /// Also by a ROUTE that is reported as broken, or through the interface of its PROTO.
  [[nodiscard]] bool isFed(FieldRef field) const {
    return !wiring_.into(field).empty() || offered_.contains(field.key()) ||
           !wiring_.rejectedFor(field).empty();
  }

  [[nodiscard]] std::string nameOf(NodeId node) const {
    return graph_.nameOf(node).empty() ? "NAME" : std::string(graph_.nameOf(node));
  }

  void sayUnused(NodeId node) {
    findings_.add(Problem::leadsNowhere, false, graph_[node].place,
                  wiring_.describe(node) + " has no ROUTE from any of its outputs",
                  "route an output to what it should move, or remove the node");
  }

  void lookAtInputs(NodeId node) {
    const std::vector<FieldRef> inputs = wiring_.triggersOf(node);
    const NodeType& type = graph_.typeOf(node);
    if (inputs.empty() ||
        std::any_of(inputs.begin(), inputs.end(), [&](FieldRef input) { return isFed(input); }))
      return;
    // A stored field that is routed through it moves without the behaviour.
    const List<Wire> wires = wiring_.outOf(node);
    if (std::any_of(wires.begin(), wires.end(), [&](const Wire& wire) { return isFed(wire.from); })) return;
    const bool isFollower = type.find("initialValue").has_value();
    if (isFollower && graph_.authored(findings_.ref(node, "initialValue")) !=
                          graph_.authored(findings_.ref(node, "initialDestination")))
      return;
    const std::string& input = graph_.info(inputs.front()).name;
    findings_.add(Problem::undriven, !hasScripts_, graph_[node].place,
                  fmt::format("nothing drives {}, so it will not move {}", wiring_.describe(node),
                              graph_.pathOf(wiring_.routeOf(wires.front()).to)),
                  fmt::format("add ROUTE {} TO {}.{}",
                              input == "set_fraction" ? "Timer.fraction_changed"
                              : input == "set_time"   ? "Timer.elapsedTime"
                                                      : "Node.field",
                              nameOf(node), input));
  }

  void lookAtTimer(NodeId node) {
    const auto fed = [&](std::string_view name) { return isFed(findings_.ref(node, name)); };
    const auto time = [&](std::string_view name) { return findings_.get<double>(node, name); };
    const bool loops = findings_.get<bool>(node, "loop");
    const bool isStopped =
        time("stopTime") > time("startTime") && !(time("stopTime") > options_.origin.value_or(never));
    const bool isAhead = time("startTime") + time("cycleInterval") > options_.origin.value_or(never);
    const auto say = [&](bool isFault, std::string_view why, const std::string& fix) {
      findings_.add(Problem::neverStarts, isFault && !hasScripts_, graph_[node].place,
                    fmt::format("nothing can start {}: {}", wiring_.describe(node), why), fix);
    };
    const std::string route = fmt::format("add ROUTE Sensor.touchTime TO {}.startTime", nameOf(node));
    if (!findings_.get<bool>(node, "enabled") && !fed("enabled")) {
      // Authors park animations this way; but not those that they also start.
      say(fed("startTime"), "it is disabled, and no ROUTE enables it",
          "write enabled TRUE, or route an SFBool to it");
    } else if (fed("startTime")) {
      return;
    } else if (!loops && !fed("loop") && !isAhead) {
      say(true,
          time("startTime") > 0 ? "it does not loop, and its startTime counts from 1970"
                                : "it does not loop, and no ROUTE sets its startTime",
          "write loop TRUE, or " + route);
    } else if (isStopped && !fed("stopTime")) {
      say(true, "its stopTime has passed, and no ROUTE sets its startTime",
          "remove the stopTime, or " + route);
    }
  }

  Findings& findings_;
  const Wiring& wiring_;
  const SceneGraph& graph_;
  const CheckOptions& options_;
  /// Fields that IS connects to an input of their PROTO.
  std::unordered_set<std::uint64_t> offered_;
  std::unordered_set<NodeId> meantToSend_;
  /// Nodes that a Script or another file can reach without a ROUTE here.
  std::unordered_set<NodeId> shared_;
  /// A Script can add ROUTEs, so then nothing is certain.
  bool hasScripts_ = false;
};

}  // namespace

void findLooseEnds(Findings& findings, const CheckOptions& options) {
  LooseEnds looseEnds(findings, options);
  for (std::uint32_t index = 0; index < findings.graph.nodes.size(); ++index) looseEnds.look(NodeId{index});
}

}  // namespace x3flow
