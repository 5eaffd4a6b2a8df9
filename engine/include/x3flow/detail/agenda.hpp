// What has to run, kept so that finding it costs nothing for what is idle.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

namespace x3flow {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// A set of small integers: a bit for each, and a summary bit for each word of those.
class DirtySet {
 public:
  explicit DirtySet(std::size_t size) { resize(size); }

  void resize(std::size_t size) {
    words_.resize(size / bits + 1);
    summary_.resize(words_.size() / bits + 1);
  }

  void insert(std::uint32_t item) {
    words_[item / bits] |= bit(item);
    summary_[item / bits / bits] |= bit(item / bits);
  }

  /// The least item, of which the caller knows that it is at least `from`.
  std::optional<std::uint32_t> first(std::uint32_t from) {
    for (std::size_t i = from / bits / bits; i < summary_.size(); ++i) {
      for (std::uint64_t& summary = summary_[i]; summary != 0; summary &= summary - 1) {
        const std::size_t word = i * bits + lowest(summary);
        if (words_[word] != 0) return static_cast<std::uint32_t>(word * bits + lowest(words_[word]));
      }
    }
    return std::nullopt;
  }

  /// Removes and visits, in order, the items below `end`, of which `least` is the first.
  template <class Visitor>
  void drain(std::uint32_t least, std::uint32_t end, Visitor&& visit) {
    for (std::optional next = least; next && *next < end; next = first(*next)) {
      const std::uint32_t base = *next / bits * bits;
      std::uint64_t& word = words_[base / bits];
      std::uint64_t taken = end - base < bits ? word & (bit(end) - 1) : word;
      word &= ~taken;
      for (; taken != 0; taken &= taken - 1) visit(base + lowest(taken));
      if (end - base <= bits) return;
    }
  }

  void erase(std::uint32_t item) { words_[item / bits] &= ~bit(item); }

 private:
  static constexpr std::uint32_t bits = 64;
  static std::uint64_t bit(std::uint32_t item) { return std::uint64_t{1} << (item % bits); }
  static std::uint32_t lowest(std::uint64_t word) {
    return static_cast<std::uint32_t>(std::countr_zero(word));
  }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> summary_;
};

/// When each sleeping vertex wants to be woken. Only its earliest time counts: it can ask again then.
class Alarms {
 public:
  void set(std::uint32_t vertex, double time) {
    if (vertex >= times_.size()) times_.resize(vertex + 1, never);
    if (time >= times_[vertex]) return;
    times_[vertex] = time;
    if (heap_.size() > 2 * times_.size()) dropSuperseded();
    heap_.emplace_back(time, vertex);
    std::push_heap(heap_.begin(), heap_.end(), std::greater());
  }

  void replace(std::uint32_t vertex, double time) {
    if (vertex < times_.size()) times_[vertex] = never;
    if (time != never) set(vertex, time);
  }
  /// Infinity if none is set.
  [[nodiscard]] double timeOf(std::uint32_t vertex) const {
    return vertex < times_.size() ? times_[vertex] : never;
  }

  template <class Visitor>
  void ring(double now, Visitor&& wake) {
    while (!heap_.empty() && heap_.front().first <= now) {
      const auto [time, vertex] = heap_.front();
      std::pop_heap(heap_.begin(), heap_.end(), std::greater());
      heap_.pop_back();
      if (times_[vertex] != time) continue;
      times_[vertex] = never;
      wake(vertex);
    }
  }

 private:
  void dropSuperseded() {
    std::erase_if(heap_, [&](const auto& alarm) { return times_[alarm.second] != alarm.first; });
    std::make_heap(heap_.begin(), heap_.end(), std::greater());
  }

  std::vector<double> times_;
  std::vector<std::pair<double, std::uint32_t>> heap_;
};

}  // namespace x3flow
