// The host's events that wait for a step. Each field takes one a frame.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

#include <algorithm>

namespace x3flow {

class HostQueue {
 public:
  struct Entry {
    /// The frame that delivers it.
    std::uint64_t frame;
    std::uint64_t sequence;
    FieldRef field;
    std::uint32_t handle;
    Value value;
  };

  void push(std::uint64_t nextFrame, std::uint64_t frame, FieldRef field, std::uint32_t handle, Value value) {
    (frame == nextFrame ? due_ : later_).push_back({frame, sequence_++, field, handle, std::move(value)});
    if (frame != nextFrame) std::push_heap(later_.begin(), later_.end(), comesAfter);
  }

  /// Hands over a frame's events in the order in which they were sent.
  template <class Visitor>
  void deliver(std::uint64_t frame, Visitor&& visit) {
    for (; !later_.empty() && later_.front().frame == frame; later_.pop_back()) {
      std::pop_heap(later_.begin(), later_.end(), comesAfter);
      visit(later_.back());
    }
    for (Entry& entry : due_) visit(entry);
    due_.clear();
  }

  template <class Visitor>
  void forEach(Visitor&& visit) {
    for (Entry& entry : later_) visit(entry);
    for (Entry& entry : due_) visit(entry);
  }

 private:
  static bool comesAfter(const Entry& a, const Entry& b) {
    return std::tie(a.frame, a.sequence) > std::tie(b.frame, b.sequence);
  }

  std::vector<Entry> due_;
  std::vector<Entry> later_;
  std::uint64_t sequence_ = 0;
};

}  // namespace x3flow
