// A search upstream, in depth, that prefers the event delivered last. A way that only leads back into the
// chain is a loop, which the cascade cut.
#include "analysis/causes.hpp"

#include <set>

namespace x3flow {
namespace {

class Search {
 public:
  Search(const Wiring& wiring, const History& history) : wiring_(wiring), history_(history) {}

  std::vector<Cause> run(FieldRef field, Frame frame, const std::function<bool(const Wire&)>& isFarEnough) {
    enter({field, frame});
    while (true) {
      Visit& visit = path_.back();
      if (visit.cause.wire != nullptr) visit.cause.cuts.push_back(std::exchange(visit.cause.wire, nullptr));
      if (visit.options.empty()) {
        if (path_.size() == 1) break;
        onPath_.erase(onPath_.find(visit.cause.field.key()));
        path_.pop_back();
        continue;
      }
      const Option option = visit.options.back();
      visit.options.pop_back();
      visit.cause.wire = option.wire;
      visit.cause.source = option.source;
      if (option.field.node == NodeId::null) break;
      if (option.wire != nullptr && isFarEnough && isFarEnough(*option.wire)) break;
      enter(option);
    }
    std::vector<Cause> chain;
    chain.reserve(path_.size());
    for (Visit& visit : path_) chain.push_back(std::move(visit.cause));
    return chain;
  }

 private:
  /// An event that may be the cause. Without a field, the chain begins here.
  struct Option {
    FieldRef field;
    Frame frame = 0;
    const Wire* wire = nullptr;
    const History::Source* source = nullptr;
  };
  struct Visit {
    Cause cause;
    /// The likeliest is the last.
    std::vector<Option> options;
  };

  void enter(const Option& event) {
    if (seen_.contains({event.field.key(), event.frame})) return;
    const bool isAgain = onPath_.contains(event.field.key());
    const Frame frame = isAgain ? history_.sent(event.field).first().value_or(event.frame) : event.frame;
    if (!seen_.emplace(event.field.key(), frame).second) return;
    onPath_.insert(event.field.key());
    path_.push_back({{.field = event.field, .frame = frame, .skipsRounds = frame != event.frame},
                     optionsFor(event.field, frame)});
  }

  [[nodiscard]] std::vector<Option> optionsFor(FieldRef field, Frame frame) const {
    std::vector<Option> options;
    const FieldInfo& info = wiring_.graph.info(field);
    if (info.port != noPort && sends(info.access)) addInputs(field, frame, options);
    const std::size_t ownOptions = options.size();
    for (const History::Source& source : history_.sourcesOf(field)) {
      if (source.frames.contains(frame)) options.push_back({.source = &source});
    }
    for (const Wire& wire : wiring_.into(field)) {
      if (history_.sent(wire.from).contains(frame)) options.push_back({wire.from, frame, &wire});
    }
    // A stored field that was sent an event passed that on, unless its node also changes it.
    const bool isOwn = info.port != noPort &&
                       wiring_.graph.typeOf(field.node).behaviour->ports[info.port].options.spontaneous;
    if (options.size() > ownOptions && !isOwn)
      options.erase(options.begin(), options.begin() + static_cast<std::ptrdiff_t>(ownOptions));
    return options;
  }

  void addInputs(FieldRef output, Frame frame, std::vector<Option>& options) const {
    const Program::NodeEntry& entry = wiring_.program.nodes[indexOf(output.node)];
    if (entry.family == none) return;
    const Family& family = wiring_.program.families[entry.family];
    const bool remembers = wiring_.actsByItself(output.node);
    if (remembers) options.emplace_back();
    const auto first = static_cast<std::ptrdiff_t>(options.size());
    const List<Family::Lane> members = family.behaviour->reactsAsOne
                                           ? family.lanes
                                           : List<Family::Lane>(family.lanes).subspan(entry.lane, 1);
    for (const Family::Lane& member : members) {
      if (member.vertex == none) break;
      for (const FieldRef input : wiring_.triggersOf(member.owner.node)) {
        const std::optional<Frame> last = history_.lastEvent(wiring_, input, frame);
        if (!last || input == output || (last != frame && !remembers)) continue;
        const bool mayBeLoop = last == frame && frame > 0 && remembers;
        if (const auto earlier = mayBeLoop ? history_.lastEvent(wiring_, input, frame - 1) : std::nullopt)
          options.push_back({input, *earlier});
        options.push_back({input, *last});
      }
    }
    // Of a restart's two events, startTime is the one that matters, and it is declared first.
    std::reverse(options.begin() + first, options.end());
    std::stable_sort(options.begin() + first, options.end(),
                     [](const Option& a, const Option& b) { return a.frame < b.frame; });
    if (options.empty()) options.emplace_back();
  }

  const Wiring& wiring_;
  const History& history_;
  std::vector<Visit> path_;
  std::multiset<std::uint64_t> onPath_;
  std::set<std::pair<std::uint64_t, Frame>> seen_;
};

}  // namespace

std::vector<Cause> causesOf(const Wiring& wiring, const History& history, FieldRef field, Frame frame,
                            const std::function<bool(const Wire&)>& isFarEnough) {
  return Search(wiring, history).run(field, frame, isFarEnough);
}

}  // namespace x3flow
