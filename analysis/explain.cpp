// One replay finds who sent when, which gives the chain; a second fetches the values along it.
#include <x3flow/explain.hpp>
#include <x3flow/text.hpp>

#include "analysis/causes.hpp"
#include "analysis/dead_links.hpp"
#include "analysis/derived_inputs.hpp"
#include "engine/world_state.hpp"
#include "nodes/sensors/kinds.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

using Kind = Reason::Kind;

class Explainer {
 public:
  Explainer(Playback& playback, const History& history)
      : playback_(playback),
        history_(history),
        scene_(playback.world.scene()),
        wiring_(*scene_.program()),
        graph_(wiring_.graph) {}

  /// The playback is at the frame in question.
  void explain(FieldRef asked, Explanation& explanation) {
    const Frame now = playback_.frames() - 1;
    const FieldRef field = subjectOf(asked, now);
    const std::optional<Frame> last = history_.lastEvent(wiring_, field, now);
    if (last != now) addSilence(silenceOf(wiring_, history_, playback_, field, last ? *last + 1 : 0));
    explanation.silence = std::exchange(reasons_, {});
    if (!last) return;
    const std::vector<Cause> chain = causesOf(wiring_, history_, field, *last);
    entries_ = playback_.timeline.played();
    const Cause& own = chain.front();
    const bool isOutput = own.wire == nullptr && own.source == nullptr && chain.size() > 1;
    if (isOutput) values_[{own.frame, field.key(), false}];
    fetchValues(chain);
    if (isOutput)
      add(Kind::event, wiring_.lineOf(field.node), own.frame,
          graph_.pathOf(field) + " = " + brief(valueOf(field, own.frame, false)));
    for (const Cause& cause : chain) addCause(cause, &cause == &chain.back());
    explanation.chain = std::move(reasons_);
  }

 private:
  /// For a derived value or an input that IS carries inward: the field behind it that moved last.
  FieldRef subjectOf(FieldRef asked, Frame now) {
    std::vector<FieldRef> fields;
    if (graph_.info(asked).derivation != nullptr) fields = inputsOfDerived(run().fields, asked);
    if (graph_.info(asked).access == Access::inputOnly) graph_.collectReceivers(asked, fields);
    const auto interest = [&](FieldRef field) {
      return std::tuple(history_.lastEvent(wiring_, graph_.targetOf(field), now),
                        !wiring_.into(field).empty(), !wiring_.rejectedFor(field).empty());
    };
    const auto best = std::max_element(fields.begin(), fields.end(),
                                       [&](FieldRef a, FieldRef b) { return interest(a) < interest(b); });
    return best == fields.end() ? asked : graph_.targetOf(*best);
  }

  [[nodiscard]] const Run& run() const { return *WorldState::of(playback_.world).run; }

  template <class Visitor>
  void forEachArrival(const Cause& cause, Visitor&& visit) const {
    for (const Wire& wire : wiring_.into(cause.field)) {
      if (history_.sent(wire.from).contains(cause.frame)) visit(wire);
    }
  }

  void fetchValues(List<Cause> chain) {
    for (const Cause& cause : chain) {
      forEachArrival(cause, [&](const Wire& wire) { values_[{cause.frame, wire.from.key(), false}]; });
      for (const History::Source& source : history_.sourcesOf(cause.field)) {
        if (source.frames.contains(cause.frame)) values_[{cause.frame, source.field.key(), true}];
      }
    }
    playback_.rewind();
    for (auto& [key, value] : values_) {
      const auto& [frame, field, isDelivered] = key;
      while (playback_.frames() <= frame) playback_.step();
      value = isDelivered ? run().delivered(FieldRef::ofKey(field)) : run().sent(FieldRef::ofKey(field));
    }
  }

  [[nodiscard]] const Value& valueOf(FieldRef field, Frame frame, bool isDelivered) const {
    return values_.at({frame, field.key(), isDelivered});
  }
  [[nodiscard]] std::string brief(const Value& value) const { return x3flow::brief(value, scene_); }

  void add(Kind kind, Location location, std::optional<Frame> frame, std::string text) {
    reasons_.push_back({kind, std::move(location),
                        frame ? std::optional(playback_.timeOf(*frame)) : std::nullopt, std::move(text)});
  }

  void addForwards(Kind kind, std::optional<Frame> frame, FieldRef outer, FieldRef inner) {
    for (const Forward* forward : forwardsBetween(graph_, outer, inner)) {
      add(kind, graph_.sources.lineOf(forward->place), frame,
          graph_.pathOf(forward->to) + " <- " + graph_.pathOf(forward->from) + ", by IS");
    }
  }

  void addImport(Kind kind, const Route& route, NodeId end) {
    if (route.kind != Route::Kind::written || graph_[end].scope == route.scope) return;
    const Scope& scope = graph_.scopes[route.scope];
    for (std::uint32_t i = 0; i < scope.names->ofNode.size(); ++i) {
      const NodeId alias{scope.firstNode + i};
      if (graph_.resolve(alias) != end) continue;
      return add(kind, wiring_.lineOf(alias), {},
                 fmt::format("IMPORT makes {} known as {}", graph_.pathOf(end), graph_.nameOf(alias)));
    }
  }

  void addWire(Kind kind, const Wire& wire, std::optional<Frame> frame) {
    const Route& route = wiring_.routeOf(wire);
    if (route.kind != Route::Kind::share) addForwards(kind, frame, route.to, wire.to);
    addImport(kind, route, route.to.node);
    add(kind, graph_.sources.lineOf(route.place), frame,
        graph_.pathOf(route.to) + " <- " + graph_.pathOf(route.from) +
            (frame ? " = " + brief(valueOf(wire.from, *frame, false)) : "") +
            (route.isMadeByIs() ? ", by IS" : ""));
    addImport(kind, route, route.from.node);
  }

  /// The last line of the events file, by that frame, that can have done this.
  [[nodiscard]] Location lineOf(const History::Source& source, Frame frame) const {
    WorldState& world = WorldState::of(playback_.world);
    const Sense sense = senseOf(graph_, source.field.node);
    const Value& value = valueOf(source.field, frame, true);
    const auto fits = [&](const Timeline::Entry& entry) {
      if (!hasReached(playback_.timeOf(frame), entry.time)) return false;
      if (const auto* write = std::get_if<Timeline::Write>(&entry.action)) {
        return !source.isSensed && world.handles[write->field.index()].ref == source.field &&
               write->value.value_or(value) == value;
      }
      const auto* gesture = std::get_if<Gesture>(&entry.action);
      if (gesture == nullptr || !source.isSensed) return false;
      if (const auto* touch = std::get_if<Touch>(gesture))
        return graph_.standsFor(touch->sensor) == source.field.node;
      return std::holds_alternative<Key>(*gesture)
                 ? takesKeys(sense)
                 : isEnvironmental(sense) && playback_.frameAt(entry.time) == frame;
    };
    const auto entry = std::find_if(entries_.rbegin(), entries_.rend(), fits);
    return entry == entries_.rend() ? wiring_.lineOf(source.field.node)
                                    : Location{playback_.timeline.file(), entry->line};
  }

  void addRivals(const Cause& cause) {
    if (cause.wire == nullptr && cause.source == nullptr) return;
    const Value& winner = valueOf(cause.wire != nullptr ? cause.wire->from : cause.source->field, cause.frame,
                                  cause.wire == nullptr);
    const std::string field = graph_.pathOf(cause.field);
    std::size_t room = 5;
    const auto addRace = [&](const Location& location, const std::string& rival, const Value& value) {
      if (value == winner || room == 0) return;
      --room;
      add(Kind::race, location, cause.frame,
          fmt::format("race: {} also sent {} to {}, and the last to arrive wins", rival, brief(value),
                      field));
    };
    for (const History::Source& source : history_.sourcesOf(cause.field)) {
      if (source.frames.contains(cause.frame))
        addRace(lineOf(source, cause.frame), "this line", valueOf(source.field, cause.frame, true));
    }
    forEachArrival(cause, [&](const Wire& wire) {
      const Location location = graph_.sources.lineOf(wiring_.routeOf(wire).place);
      const Value& value = valueOf(wire.from, cause.frame, false);
      if (&wire == cause.wire || wire.edit != nullptr) return;
      if (std::find(cause.cuts.begin(), cause.cuts.end(), &wire) == cause.cuts.end())
        return addRace(location, graph_.pathOf(wire.from), value);
      add(Kind::cut, location, cause.frame,
          fmt::format("loop: {} comes back to {} from {}, and is cut since that has been sent on",
                      brief(value), field, graph_.pathOf(wire.from)));
    });
  }

  void addCause(const Cause& cause, bool isLast) {
    const NodeId node = cause.field.node;
    if (cause.skipsRounds)
      add(Kind::cut, wiring_.lineOf(node), {},
          "loop: this repeats from frame to frame; the first round follows");
    if (cause.wire != nullptr) {
      addWire(Kind::event, *cause.wire, cause.frame);
    } else if (const History::Source* source = cause.source) {
      addForwards(Kind::event, cause.frame, source->field, cause.field);
      add(Kind::origin, lineOf(*source, cause.frame), cause.frame,
          fmt::format("{} = {}, {}", graph_.pathOf(source->field),
                      brief(valueOf(source->field, cause.frame, true)),
                      source->isSensed ? "sensed by its " + graph_.typeOf(source->field.node).name
                                       : "played by this line"));
    } else if (isLast) {
      add(Kind::origin, wiring_.lineOf(node), cause.frame,
          fmt::format("{} sends {} by itself, as the file has set it up", wiring_.describe(node),
                      graph_.info(cause.field).name));
    }
    addRivals(cause);
  }

  void addSilence(const Silence& silence) {
    constexpr std::size_t mostLinks = 5;
    for (const Wire* wire : silence.way) addWire(Kind::silence, *wire, {});
    for (std::size_t i = 0; i < std::min(silence.deadLinks.size(), mostLinks); ++i) {
      add(Kind::deadLink, silence.deadLinks[i].location, {},
          (i == 0 ? "" : "also, ") + silence.deadLinks[i].text);
    }
    if (silence.deadLinks.size() > mostLinks)
      reasons_.back().text += fmt::format("; and {} more", silence.deadLinks.size() - mostLinks);
  }

  Playback& playback_;
  const History& history_;
  const Scene scene_;
  const Wiring wiring_;
  const SceneGraph& graph_;
  List<Timeline::Entry> entries_;
  /// By frame, field, and whether it is what came from outside rather than what the field sent.
  std::map<std::tuple<Frame, std::uint64_t, bool>, Value> values_;
  std::vector<Reason> reasons_;
};

void appendReasons(std::string& text, List<Reason> reasons, std::string_view indent) {
  constexpr std::size_t eachEnd = 30;
  const auto isShown = [&](std::size_t i) { return i < eachEnd || i + eachEnd >= reasons.size(); };
  std::size_t width = 0;
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    if (isShown(i)) width = std::max(width, toString(reasons[i].location).size() + 1);
  }
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    const Reason& reason = reasons[i];
    if (i == eachEnd && !isShown(i))
      text += fmt::format("{}... {} more ...\n", indent, reasons.size() - 2 * eachEnd);
    if (!isShown(i)) continue;
    text += printable(fmt::format("{}{:{}} {}{}", indent, toString(reason.location) + ':', width,
                                  reason.time ? fmt::format("{:g} s  ", *reason.time) : "", reason.text)) +
            '\n';
  }
}

}  // namespace

Explanation explain(Playback& playback, AnyField field, double time) {
  World& world = playback.world;
  WorldState& state = WorldState::of(world);
  const Frame last = playback.frameAt(time);

  // Its node may only come with an Inline.
  const auto isReadable = [&] {
    const FieldInfo* info =
        state.findShortcut(field) != nullptr ? state.handles[field.index()].info : nullptr;
    return info != nullptr && info->access != Access::inputOnly;
  };

  playback.rewind();
  History history;
  std::optional<Value> first;
  bool hasMoved = false;
  while (playback.frames() <= last) {
    if (!first && isReadable()) first = world.value(field);
    playback.step();
    history.record(*state.run, playback.frames() - 1);
    hasMoved = hasMoved || (first && *first != world.value(field));
  }

  Explanation explanation{world.name(field)};
  if (isReadable()) appendBrief(explanation.headline.append(" is "), world.value(field), &world.scene());
  explanation.headline +=
      fmt::format(" at {:g} s{}", playback.timeOf(last), first && !hasMoved ? ", and has never moved" : "");
  explanation.hasMoved = hasMoved;
  Explainer(playback, history).explain(state[field].ref, explanation);
  return explanation;
}

std::string toString(const Explanation& explanation, std::string_view indent) {
  const std::string deeper = std::string(indent) + "  ";
  std::string text;
  if (!explanation.chain.empty()) {
    text += fmt::format("{}Its last event, and what caused it:\n", indent);
    appendReasons(text, explanation.chain, deeper);
  }
  if (!explanation.silence.empty()) {
    text += fmt::format("{}{}\n", indent,
                        !explanation.chain.empty() ? "None has come since:"
                        : explanation.hasMoved     ? "No event reaches it now:"
                                                   : "No event has reached it:");
    appendReasons(text, explanation.silence, deeper);
  }
  return text;
}

}  // namespace x3flow
