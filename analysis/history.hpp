// In which frames each field of a run has had an event. It keeps no values, and a field that sends in every
// frame costs no more than one that sends once.
#pragma once

#include "analysis/wiring.hpp"
#include "engine/run.hpp"

namespace x3flow {

using Frame = std::uint64_t;

class Frames {
 public:
  /// In ascending order.
  void add(Frame frame);
  [[nodiscard]] std::optional<Frame> lastBy(Frame frame) const;
  [[nodiscard]] std::optional<Frame> first() const {
    return runs_.empty() ? std::nullopt : std::optional(runs_.front().first);
  }
  [[nodiscard]] bool contains(Frame frame) const { return lastBy(frame) == frame; }
  /// The first and last frame of each stretch without a gap.
  [[nodiscard]] List<std::pair<Frame, Frame>> runs() const { return runs_; }

 private:
  std::vector<std::pair<Frame, Frame>> runs_;
};

class History {
 public:
  /// Events that came from outside the cascade, through one field that may forward them.
  struct Source {
    FieldRef field;
    bool isSensed = false;
    Frames frames;
  };

  /// After each step.
  void record(const Run& run, Frame frame);

  /// For a port, or a field that a route leaves.
  [[nodiscard]] const Frames& sent(FieldRef field) const;
  [[nodiscard]] List<Source> sourcesOf(FieldRef field) const;
  /// For any field: its last event up to `frame`. A timer's field has none when the timer ignores it.
  [[nodiscard]] std::optional<Frame> lastEvent(const Wiring& wiring, FieldRef field, Frame frame) const;

 private:
  void mapSlots(const Program& program);

  std::unordered_map<std::uint64_t, Frames> sent_;
  std::unordered_map<std::uint64_t, std::vector<Source>> sources_;
  std::shared_ptr<const Program> program_;
  /// By slot.
  std::vector<Address> addresses_;
  std::vector<Frames*> framesOfSlot_;
};

}  // namespace x3flow
