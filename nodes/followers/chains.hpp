// The stages of any number of dampers, or of the elements of one damper's list.
#pragma once

#include "nodes/followers/filters.hpp"
#include "nodes/math.hpp"

#include <numbers>

namespace x3flow {

template <class Element>
class Chains {
 public:
  static constexpr std::size_t width = widthOf(typeOf<Element>);
  static constexpr bool isRotation = std::is_same_v<Element, Turn>;

  struct Block : FilterBlock {
    [[nodiscard]] Element position(std::uint32_t lane) const {
      Parts parts;
      for (std::size_t i = 0; i < width; ++i)
        parts[i] = static_cast<float>(stages[depth * width + i].lanes[lane]);
      if constexpr (isRotation) {
        return Turn::computed(std::bit_cast<Vec4f>(parts));
      } else {
        return std::bit_cast<Element>(parts);
      }
    }

    /// Stage 0 is the destination.
    void set(std::uint32_t lane, std::size_t stage, const Element& value) {
      Parts parts;
      if constexpr (isRotation) {
        parts = std::bit_cast<Parts>(value.quaternion());
      } else {
        parts = std::bit_cast<Parts>(value);
      }
      for (std::size_t i = 0; i < width; ++i) stages[stage * width + i].lanes[lane] = parts[i];
    }

    [[nodiscard]] bool isAtRest(std::uint32_t lane) const {
      for (std::size_t row = 0; row < depth * width; ++row) {
        if (stages[row].lanes[lane] != stages[row + width].lanes[lane]) return false;
      }
      return true;
    }

    void copy(std::uint32_t lane, const Block& from, std::uint32_t fromLane) {
      for (WideRow FilterBlock::*row : {&FilterBlock::time, &FilterBlock::tau, &FilterBlock::lag})
        (this->*row).lanes[lane] = (from.*row).lanes[fromLane];
      setOrder(lane, static_cast<std::uint32_t>(from.order.lanes[fromLane]));
      for (std::size_t row = 0; row < stages.size(); ++row)
        stages[row].lanes[lane] =
            from.stages[std::min(row, from.depth * width + row % width)].lanes[fromLane];
    }

    void setOrder(std::uint32_t lane, std::uint32_t count) {
      order.lanes[lane] = count;
      for (; depth < count; ++depth) std::copy_n(&stages[depth * width], width, &stages[(depth + 1) * width]);
    }

    std::array<WideRow, (highestDamperOrder + 1) * width> stages{};
  };

  /// The lag up to which stages are within a distance, or an angle, of each other.
  static double lagOf(double tolerance) {
    const double gap = isRotation ? 2 * std::sin(std::min(tolerance, 2 * std::numbers::pi) / 4) : tolerance;
    return gap * gap;
  }

  [[nodiscard]] std::size_t blockCount() const { return blocks_.size(); }
  void resize(std::size_t chains) { blocks_.resize((chains + blockLanes - 1) / blockLanes); }
  Block& operator[](std::size_t block) { return blocks_[block]; }
  const Block& operator[](std::size_t block) const { return blocks_[block]; }

  /// Moves `count` blocks on until `now`, a few at a time. `choose(i)` gives a block's number and its lanes,
  /// and `moved(i, lanes)` is told those that did move.
  template <class Choose, class Moved>
  void advance(double now, std::size_t count, const Choose& choose, const Moved& moved) {
    std::array<FilterPass, mostFilterPasses> passes;
    for (std::size_t first = 0; first < count; first += passes.size()) {
      const std::size_t size = std::min(passes.size(), count - first);
      for (std::size_t i = 0; i < size; ++i) {
        const auto [block, lanes] = choose(first + i);
        passes[i] = {&blocks_[block], blocks_[block].stages.data(), lanes};
      }
      filter({passes.data(), size}, width, now);
      for (std::size_t i = 0; i < size; ++i) moved(first + i, passes[i].lanes);
    }
  }

 private:
  using Parts = std::array<float, width>;

  std::vector<Block> blocks_;
};

}  // namespace x3flow
