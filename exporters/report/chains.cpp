#include "exporters/report/chains.hpp"

namespace x3flow::page {
namespace {

/// The span from `first` to `last`, if the chains at its ends differ only by the time between them.
std::optional<ChainSpan> spanOf(Frame first, Frame last, const std::vector<Cause>& early, List<Cause> late) {
  if (early.size() != late.size()) return std::nullopt;
  std::vector<bool> advances;
  for (std::size_t i = 0; i < early.size(); ++i) {
    const Cause& a = early[i];
    const Cause& b = late[i];
    if (std::tie(a.field, a.wire, a.source, a.cuts, a.skipsRounds) !=
        std::tie(b.field, b.wire, b.source, b.cuts, b.skipsRounds))
      return std::nullopt;
    advances.push_back(b.frame == a.frame + (last - first));
    if (!advances.back() && a.frame != b.frame) return std::nullopt;
  }
  return ChainSpan{first, last, early, std::move(advances)};
}

}  // namespace

Chains::Chains(const Wiring& wiring, const History& history, List<Lane> lanes, std::size_t effort)
    : wiring_(wiring), history_(history), effort_(effort) {
  for (const Lane& lane : lanes) lanes_.insert(lane.ref.key());
}

// Inside a cycle, the rest of a chain depends on where that came from.
bool Chains::endsChain(const Wire& wire) const {
  const std::uint32_t cycle = cycleOf(wiring_.program, wire.from);
  return lanes_.contains(wire.from.key()) && (cycle == none || cycle != cycleOf(wiring_.program, wire.to));
}

bool Chains::spend(std::size_t effort) {
  effort_ -= std::min(effort, effort_);
  share_ -= std::min(effort, share_);
  return share_ > 0;
}

std::vector<Frame> Chains::turnsAbove(NodeId node) {
  std::vector<Frame> turns;
  const auto addTurns = [&](const Frames& frames) {
    for (const auto& [first, last] : frames.runs()) turns.insert(turns.end(), {first, last + 1});
  };
  std::vector<NodeId> pending{node};
  std::unordered_set<NodeId> seen{node, NodeId::null};
  const auto visit = [&](NodeId next) {
    if (seen.insert(next).second) pending.push_back(next);
  };
  while (!pending.empty()) {
    const NodeId next = pending.back();
    pending.pop_back();
    const std::size_t known = turns.size();
    const NodeType& type = wiring_.graph.typeOf(next);
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
      const FieldRef field{next, static_cast<FieldIndex>(index)};
      addTurns(history_.sent(field));
      for (const History::Source& source : history_.sourcesOf(field)) addTurns(source.frames);
    }
    for (const Wire& wire : wiring_.into(next))
      endsChain(wire) ? addTurns(history_.sent(wire.from)) : visit(wire.from.node);
    if (type.behaviour != nullptr && type.behaviour->reactsAsOne) {
      const std::uint32_t family = wiring_.program.nodes[indexOf(next)].family;
      for (const Family::Lane& lane :
           family != none ? wiring_.program.families[family].lanes : List<Family::Lane>())
        visit(lane.owner.node);
    }
    // A turn costs far less than a cause does.
    if (!spend(1 + (turns.size() - known + wiring_.into(next).size()) / 16)) return {};
  }
  std::sort(turns.begin(), turns.end());
  return turns;
}

std::vector<Cause> Chains::chainAt(FieldRef field, Frame frame) {
  if (history_.lastEvent(wiring_, field, frame) != frame) return {};
  std::vector<Cause> chain =
      causesOf(wiring_, history_, field, frame, [&](const Wire& it) { return endsChain(it); });
  for (const Cause& cause : chain) spend(1 + wiring_.into(cause.field).size() / 16);
  return chain;
}

// Nothing upstream starts or stops between these frames. So only the first few can differ from the rest:
// those whose chains reach back to before the span.
void Chains::cover(FieldRef field, Frame first, Frame last, std::vector<ChainSpan>& spans) {
  const std::vector<Cause> late = chainAt(field, last);
  if (late.empty()) return;
  for (; first <= last && share_ > 0; ++first) {
    const std::vector<Cause> early = first == last ? late : chainAt(field, first);
    if (std::optional<ChainSpan> span = spanOf(first, last, early, late))
      return spans.push_back(std::move(*span));
    if (!early.empty()) spans.push_back(spanOf(first, first, early, early).value());
  }
}

std::vector<ChainSpan> Chains::of(FieldRef field, const Frames& events, std::size_t share) {
  if (events.runs().empty()) return {};
  share_ = std::min(share, effort_);
  const std::vector<Frame> turns = turnsAbove(field.node);
  std::vector<ChainSpan> spans;
  for (auto [first, last] : events.runs()) {
    while (first <= last && share_ > 0) {
      const auto turn = std::upper_bound(turns.begin(), turns.end(), first);
      const Frame end = turn == turns.end() ? last : std::min(last, *turn - 1);
      cover(field, first, end, spans);
      first = end + 1;
    }
  }
  isComplete_ = isComplete_ && share_ > 0;
  return spans;
}

}  // namespace x3flow::page
