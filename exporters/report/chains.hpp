// The chain behind every event of a field, as causesOf() finds it. A field that sends in every frame mostly
// does so for the same reason, so one chain stands for a whole span of frames. It ends where it reaches
// the field of another lane, whose own chain is the rest.
#pragma once

#include "analysis/causes.hpp"
#include "exporters/report/lanes.hpp"

#include <unordered_set>

namespace x3flow::page {

struct ChainSpan {
  Frame first = 0;
  Frame last = 0;
  /// As of `first`.
  std::vector<Cause> chain;
  /// By cause: whether its frame advances with the event's. Otherwise it stays.
  std::vector<bool> advances;
};

class Chains {
 public:
  /// `effort` bounds the work for all fields together, in causes found and nodes visited.
  Chains(const Wiring& wiring, const History& history, List<Lane> lanes, std::size_t effort);

  /// In order. It leaves out events that have no chain, as a derived value's, and those that it had no effort
  /// left for. One field gets at most `share` of it.
  std::vector<ChainSpan> of(FieldRef field, const Frames& events, std::size_t share);
  [[nodiscard]] bool isComplete() const { return isComplete_; }
  [[nodiscard]] std::size_t effortLeft() const { return effort_; }

 private:
  bool spend(std::size_t effort);
  [[nodiscard]] bool endsChain(const Wire& wire) const;
  /// The frames in which anything that can be in a node's chains starts or stops sending.
  std::vector<Frame> turnsAbove(NodeId node);
  std::vector<Cause> chainAt(FieldRef field, Frame frame);
  void cover(FieldRef field, Frame first, Frame last, std::vector<ChainSpan>& spans);

  const Wiring& wiring_;
  const History& history_;
  /// The keys of their fields.
  std::unordered_set<std::uint64_t> lanes_;
  std::size_t effort_;
  std::size_t share_ = 0;
  bool isComplete_ = true;
};

}  // namespace x3flow::page
