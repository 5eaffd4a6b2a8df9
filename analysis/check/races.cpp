// Fields at which different values can meet in one timestamp.
#include "analysis/check/findings.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

class Races {
 public:
  explicit Races(Findings& findings)
      : findings_(findings), wiring_(findings.wiring), graph_(findings.graph) {}

  void run() {
    for (List<Wire> rest = wiring_.all(); !rest.empty();) {
      const List<Wire> wires = wiring_.into(rest.front().to);
      if (wires.size() > 1) look(wires);
      rest = rest.subspan(wires.size());
    }
    for (const auto& [timers, shared] : sharedByTimers_) sayShared(timers, shared);
  }

 private:
  /// What makes a field send, as far as that is one thing.
  struct Origin {
    FieldRef field;
    /// No node has computed the value on the way.
    bool isUnchanged = true;
  };

  /// The one field whose every event makes this one send.
  [[nodiscard]] std::optional<Origin> upstreamOf(FieldRef field) const {
    const FieldInfo& info = graph_.info(field);
    if (info.access != Access::outputOnly || info.port == noPort) {
      const List<Wire> wires = wiring_.into(field);
      return wires.size() == 1 ? std::optional(Origin{wires[0].from}) : std::nullopt;
    }
    // Each of a filter's two outputs answers only one value.
    if (wiring_.actsByItself(field.node) || info.name == "inputTrue" || info.name == "inputFalse")
      return std::nullopt;
    std::vector<FieldRef> inputs = wiring_.triggersOf(field.node);
    std::erase_if(inputs, [&](FieldRef input) { return wiring_.into(input).empty(); });
    return inputs.size() == 1 ? std::optional(Origin{inputs[0], false}) : std::nullopt;
  }

  Origin originOf(FieldRef field) {
    std::vector<Origin> path;
    while (origins_.try_emplace(field.key(), Origin{field}).second) {
      const std::optional<Origin> next = upstreamOf(field);
      if (!next) break;
      path.push_back({std::exchange(field, next->field), next->isUnchanged});
    }
    Origin origin = origins_.at(field.key());
    for (; !path.empty(); path.pop_back()) {
      origin.isUnchanged &= path.back().isUnchanged;
      origins_.at(path.back().field.key()) = origin;
    }
    return origin;
  }

  void look(List<Wire> wires) {
    const FieldRef field = wires[0].to;
    // Times that meet are the timestamp's own, and an input that is no value takes each event in turn.
    const FieldInfo& info = graph_.info(field);
    if (info.type == FieldType::SFTime ||
        (info.access == Access::inputOnly && info.type == FieldType::SFBool))
      return;
    std::unordered_map<std::uint64_t, std::pair<const Wire*, bool>> byOrigin;
    std::set<NodeId> timers;
    for (const Wire& wire : wires) {
      const Origin origin = originOf(wire.from);
      if (wire.edit != nullptr || origin.field == field) continue;
      const auto [earlier, isNew] = byOrigin.try_emplace(origin.field.key(), &wire, origin.isUnchanged);
      if (!isNew && !(earlier->second.second && origin.isUnchanged))
        return sayRace(*earlier->second.first, wire, origin.field);
      if (isTimer(graph_.typeOf(origin.field.node)) && graph_.info(origin.field).name == "fraction_changed")
        timers.insert(origin.field.node);
    }
    if (timers.size() > 1) sharedByTimers_[timers].push_back(&wires.back());
  }

  void sayRace(const Wire& first, const Wire& second, FieldRef origin) {
    findings_.add(Problem::race, false, wiring_.routeOf(second).place,
                  fmt::format("{} makes both {} and {} send to {} in one timestamp; here the later ROUTE "
                              "wins, and browsers differ",
                              graph_.pathOf(origin), graph_.pathOf(first.from), graph_.pathOf(second.from),
                              graph_.pathOf(second.to)),
                  "remove one of the two ROUTEs");
  }

  void sayShared(const std::set<NodeId>& timers, const std::vector<const Wire*>& wires) {
    std::vector<std::string> timerNames;
    std::vector<std::string> fieldNames;
    for (const NodeId timer : timers) timerNames.push_back(graph_.pathOf(timer));
    for (const Wire* wire : wires) fieldNames.push_back(graph_.pathOf(wire->to));
    findings_.add(
        Problem::race, false, wiring_.routeOf(*wires.front()).place,
        fmt::format("the timers {} all drive {}, which is normal as long as only one runs at a time",
                    listed(timerNames, timers.size()), listed(fieldNames, wires.size())),
        "stop the others when one starts");
  }

  Findings& findings_;
  const Wiring& wiring_;
  const SceneGraph& graph_;
  std::unordered_map<std::uint64_t, Origin> origins_;
  /// For each set of timers, a wire into each field that they share.
  std::map<std::set<NodeId>, std::vector<const Wire*>> sharedByTimers_;
};

}  // namespace

void findRaces(Findings& findings) { Races(findings).run(); }

}  // namespace x3flow
