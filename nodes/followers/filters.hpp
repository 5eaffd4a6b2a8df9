// The chains of low-pass filters that dampers are made of (39.3.2), sixteen side by side.
#pragma once

#include <x3flow/detail/behaviour.hpp>

namespace x3flow {

inline constexpr std::int32_t highestDamperOrder = 5;

/// Doubles, since in floats a damper far from the origin would stall short of its tolerance.
struct alignas(64) WideRow {
  std::array<double, blockLanes> lanes;
};

/// What a block of chains has besides its stages.
struct FilterBlock {
  /// When the stages were last right.
  WideRow time{};
  WideRow tau{};
  /// Later stages copy this one, so that stage `depth` is every lane's result.
  WideRow order{};
  /// Before the last move: the square of the widest gap between two stages.
  WideRow lag{};
  std::uint32_t depth = 1;
};

/// One block's way through the filters.
struct FilterPass {
  FilterBlock* block;
  /// The destination and then each stage, as a row for each component.
  WideRow* stages;
  /// Those to move, whose tau is positive. The ones that are already at `now` are taken out.
  LaneMask lanes;
};

inline constexpr std::size_t mostFilterPasses = 16;

/// Moves the stages on until `now`: along lines, or with four components, as quaternions along great arcs.
void filter(std::span<FilterPass> passes, std::size_t components, double now);

}  // namespace x3flow
