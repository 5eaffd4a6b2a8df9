#include "analysis/dead_links.hpp"

#include "engine/world_state.hpp"
#include "nodes/sensors/kinds.hpp"
#include "nodes/sensors/surroundings.hpp"

#include <fmt/core.h>

#include <unordered_set>

namespace x3flow {
namespace {

using Kind = DeadLink::Kind;

class Search {
 public:
  Search(const Wiring& wiring, const History& history, Playback& playback, Frame since)
      : wiring_(wiring),
        graph_(wiring.graph),
        history_(history),
        playback_(playback),
        fields_(WorldState::of(playback.world).run->fields),
        since_(since) {}

  Silence run(FieldRef field) {
    follow(field, nullptr);
    for (at_ = 0; at_ < steps_.size(); ++at_) look(steps_[at_].field);
    if (found_.empty()) {
      at_ = steps_.size() - 1;
      say(Kind::unrouted, steps_.back().field.node, "is on a loop of ROUTEs that nothing outside it starts");
    }
    std::stable_sort(found_.begin(), found_.end(),
                     [](const auto& a, const auto& b) { return a.first.kind < b.first.kind; });
    Silence silence;
    for (std::size_t step = found_.front().second; step != 0; step = steps_[step].previous) {
      if (steps_[step].wire != nullptr) silence.way.push_back(steps_[step].wire);
    }
    std::reverse(silence.way.begin(), silence.way.end());
    std::unordered_set<std::string> said;
    for (const auto& [link, step] : found_) {
      if (said.insert(link.text).second) silence.deadLinks.push_back(link);
    }
    return silence;
  }

 private:
  struct Step {
    FieldRef field;
    const Wire* wire;
    std::size_t previous;
  };

  [[nodiscard]] std::optional<Frame> lastEvent(FieldRef field) const {
    return history_.lastEvent(wiring_, field, playback_.frames() - 1);
  }
  [[nodiscard]] FieldRef ref(NodeId node, std::string_view field) const {
    return {node, graph_.typeOf(node).indexOf(field)};
  }
  [[nodiscard]] bool isFed(FieldRef field) const {
    return !wiring_.into(field).empty() || !wiring_.rejectedFor(field).empty();
  }

  void follow(FieldRef field, const Wire* wire) {
    if (seen_.insert(field.key()).second) steps_.push_back({field, wire, at_});
  }
  void say(Kind kind, NodeId node, std::string_view text) {
    found_.push_back({{kind, wiring_.lineOf(node), fmt::format("{} {}", wiring_.describe(node), text)}, at_});
  }

  void look(FieldRef field) {
    const FieldInfo& info = graph_.info(field);
    const NodeType& type = graph_.typeOf(field.node);
    for (const RejectedRoute* route :
         receives(info.access) ? wiring_.rejectedFor(field) : std::vector<const RejectedRoute*>())
      sayRejected(*route);
    for (const Wire& wire : wiring_.into(field)) {
      if (lastEvent(wire.from) >= since_) {
        say(Kind::swallowed, field.node,
            "has ignored the events sent to its " + info.name + ", as it does while it runs");
      } else {
        follow(wire.from, &wire);
      }
    }
    const bool isOwn = info.port != noPort && (info.access == Access::outputOnly ||
                                               type.behaviour->ports[info.port].options.spontaneous);
    if (info.isSensed) {
      lookAtSensor(field);
    } else if (isOwn) {
      isTimer(type) ? lookAtTimer(field) : lookAtBehaviour(field);
    } else if (isScript(type) && sends(info.access)) {
      say(Kind::noBehaviour, field.node, "is not executed, and no event plays its " + info.name);
    } else if (!isFed(field)) {
      sayUnfed(field);
    }
  }

  void sayRejected(const RejectedRoute& route) {
    constexpr std::size_t mostLookedUp = 100;
    if (rejections_.size() == mostLookedUp || !rejections_.insert(&route).second) return;
    const Location at = graph_.sources.locate(route.place);
    const std::vector<Diagnostic>& warnings = graph_.sources.warnings();
    const auto warning = std::find_if(warnings.begin(), warnings.end(),
                                      [&](const Diagnostic& it) { return it.location == at; });
    const std::string text = warning != warnings.end() ? "this ROUTE was rejected: " + warning->message
                                                       : "this ROUTE waits for a node that is IMPORTed, "
                                                         "whose Inline is not loaded or does not EXPORT it";
    found_.push_back({{Kind::rejected, graph_.sources.lineOf(route.place), text}, at_});
  }

  void sayUnfed(FieldRef field) {
    const FieldInfo& info = graph_.info(field);
    const bool isPrototype = graph_.typeOf(field.node).isPrototype;
    if (info.access == Access::initializeOnly) {
      say(Kind::unrouted, field.node, "takes no events on " + info.name + ", which is initializeOnly");
    } else if (info.access != Access::outputOnly) {
      say(Kind::unrouted, field.node, "has no ROUTE to its " + info.name);
    } else if (isPrototype && graph_[field.node].contents != none) {
      say(Kind::unrouted, field.node, "has no IS in its PROTO for " + info.name);
    } else {
      say(Kind::noBehaviour, field.node,
          (isPrototype ? "has no definition" : "has no behaviour in x3flow") +
              (", and no event plays its " + info.name));
    }
  }

  /// Also follows what could enable it.
  bool isDisabled(NodeId node) {
    if (!graph_.typeOf(node).find("enabled") || fields_.get<bool>(node, "enabled")) return false;
    const FieldRef enabled = ref(node, "enabled");
    const std::optional<Frame> last = lastEvent(enabled);
    say(Kind::disabled, node,
        last ? fmt::format("has been disabled since {:g} s", playback_.timeOf(*last)) : "is disabled");
    if (isFed(enabled)) follow(enabled, nullptr);
    return true;
  }

  bool isHidden(NodeId node) {
    if (!paths_) {
      const std::shared_ptr<const Sensors> sensors = Sensors::of(wiring_.program);
      std::vector<NodeId> all = sensors->pointing;
      all.insert(all.end(), sensors->environmental.begin(), sensors->environmental.end());
      paths_.emplace(fields_, all).update(Surroundings::matrixOf(playback_.world.viewer()));
    }
    const Paths::Step* step = paths_->bestOf(node);
    return step != nullptr ? !step->isShown : isEnvironmental(senseOf(graph_, node));
  }

  [[nodiscard]] double timeOf(std::optional<Frame> frame) const {
    return frame ? playback_.timeOf(*frame) : -1;
  }

  [[nodiscard]] std::optional<double> lastRelease(NodeId sensor) const {
    std::optional<double> last;
    for (const Timeline::Entry& entry : playback_.timeline.played()) {
      const auto* touch = std::get_if<Touch>(std::get_if<Gesture>(&entry.action));
      if (touch != nullptr && touch->action == Touch::Action::release &&
          graph_.standsFor(touch->sensor) == sensor)
        last = timeOf(playback_.frameAt(entry.time));
    }
    return last;
  }

  void lookAtSensor(FieldRef output) {
    const NodeId node = output.node;
    const Sense sense = senseOf(graph_, node);
    if (isDisabled(node)) return;
    const std::optional<Frame> last = lastEvent(output);
    const std::string since = last ? fmt::format(" since {:g} s", playback_.timeOf(*last)) : "";
    if (takesKeys(sense)) {
      say(Kind::untouched, node, "has had no key for its " + graph_.info(output).name + since);
    } else if (isHidden(node)) {
      say(Kind::disabled, node,
          "is hidden by a Switch, an LOD or `visible`, or is outside the scene's hierarchy");
    } else if (const std::optional<double> ignored = lastRelease(node);
               ignored && ignored > timeOf(lastEvent(ref(node, "isActive")))) {
      say(Kind::disabled, node,
          fmt::format("ignored the gesture at {:g} s, since it was disabled or hidden then", *ignored));
    } else if (isPointing(sense)) {
      const char* gesture = sense == Sense::touch ? "click" : "drag";
      say(Kind::untouched, node,
          last ? "has not been touched" + since
               : fmt::format("is untouched: no `{} {}` has made it send {}", gesture, graph_.pathOf(node),
                             graph_.info(output).name));
    } else if (const auto size = sense < Sense::lod ? fields_.get<Vec3f>(node, "size") : Vec3f{1, 1, 1};
               size.x == 0 || size.y == 0 || size.z == 0) {
      say(Kind::disabled, node, "has a size of zero, which turns it off");
    } else {
      say(Kind::untouched, node,
          fmt::format("has had nothing to report{}: {} has not moved into, within or out of its range", since,
                      sense == Sense::transform ? "its target" : "the viewer"));
    }
  }

  void lookAtTimer(FieldRef output) {
    const NodeId node = output.node;
    if (isDisabled(node)) return;
    const std::optional<Frame> switched = lastEvent(ref(node, "isActive"));
    if (fields_.get<bool>(node, "isPaused")) return say(Kind::finished, node, "is paused");
    if (fields_.get<bool>(node, "isActive"))
      return say(Kind::swallowed, node,
                 "is running, but has had no cause to send " + graph_.info(output).name);
    if (switched)
      return say(Kind::finished, node, fmt::format("finished at {:g} s", playback_.timeOf(*switched)));
    if (graph_.typeOf(node).find("duration_changed") && fields_.get<double>(node, "duration_changed") <= 0) {
      return say(Kind::noBehaviour, node, "has not been given its duration");
    }
    bool mayStart = false;
    for (const char* name : {"startTime", "loop", "enabled"}) {
      const FieldRef input = ref(node, name);
      if (!isFed(input) || lastEvent(input)) continue;
      follow(input, nullptr);
      mayStart = true;
    }
    if (lastEvent(ref(node, "startTime"))) {
      say(Kind::swallowed, node,
          fmt::format("has a startTime of {:g}, which has not started it",
                      fields_.get<double>(node, "startTime")));
    } else if (!mayStart) {
      say(Kind::unrouted, node,
          fields_.get<bool>(node, "loop")
              ? "has never started: its stopTime has passed"
              : "has never started: it does not loop, and nothing sends it a startTime");
    }
  }

  void lookAtBehaviour(FieldRef output) {
    const NodeId node = output.node;
    if (!graph_.typeOf(node).hostBehaviour && isDisabled(node)) return;
    const std::vector<FieldRef> inputs = wiring_.triggersOf(node);
    if (std::any_of(inputs.begin(), inputs.end(),
                    [&](FieldRef input) { return lastEvent(input) >= since_; })) {
      const bool hasNoKeys =
          graph_.typeOf(node).find("key") && fields_.read(fields_.tap(node, "key")).size() == 0;
      return say(Kind::swallowed, node,
                 hasNoKeys ? "has no keys"
                           : "has had events, but none that made it send " + graph_.info(output).name);
    }
    const bool hasComeToRest = graph_.typeOf(node).find("set_destination") && lastEvent(output) > 0;
    if (hasComeToRest)
      return say(Kind::finished, node,
                 fmt::format("came to rest at {:g} s", playback_.timeOf(*lastEvent(output))));
    const auto fed =
        std::count_if(inputs.begin(), inputs.end(), [&](FieldRef input) { return isFed(input); });
    for (const FieldRef input : inputs) {
      if (isFed(input) || (fed == 0 && input == inputs.front())) follow(input, nullptr);
    }
    if (inputs.empty()) say(Kind::swallowed, node, "has not sent " + graph_.info(output).name);
  }

  const Wiring& wiring_;
  const SceneGraph& graph_;
  const History& history_;
  Playback& playback_;
  const Fields& fields_;
  Frame since_;

  std::vector<Step> steps_;
  std::size_t at_ = 0;
  std::unordered_set<std::uint64_t> seen_;
  /// Each with its step.
  std::vector<std::pair<DeadLink, std::size_t>> found_;
  std::unordered_set<const RejectedRoute*> rejections_;
  std::optional<Paths> paths_;
};

}  // namespace

Silence silenceOf(const Wiring& wiring, const History& history, Playback& playback, FieldRef field,
                  Frame since) {
  return Search(wiring, history, playback, since).run(field);
}

}  // namespace x3flow
