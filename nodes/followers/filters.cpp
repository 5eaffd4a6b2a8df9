#include "nodes/followers/filters.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/followers/filters.cpp"
#include <hwy/foreach_target.h>

#include "nodes/lanes-inl.hpp"

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace x3flow::HWY_NAMESPACE {
namespace {

HWY_INLINE Doubles load(const WideRow& row, std::size_t lane) { return hn::Load(wide, &row.lanes[lane]); }

HWY_INLINE void update(WideRow& row, std::size_t lane, hn::Mask<WideTag> mask, Doubles value) {
  hn::Store(hn::IfThenElse(mask, value, load(row, lane)), wide, &row.lanes[lane]);
}

template <std::size_t Width>
HWY_INLINE Point<Width> load(const WideRow* rows, std::size_t lane) {
  Point<Width> point;
  for (std::size_t i = 0; i < Width; ++i) point[i] = load(rows[i], lane);
  return point;
}

/// `to - from`. Of a rotation's two quaternions, `to` is the nearer.
template <std::size_t Width>
HWY_INLINE Point<Width> between(const Point<Width>& from, Point<Width> to) {
  if constexpr (Width == 4) {
    const Doubles sign = hn::And(dot(from, to), hn::SignBit(wide));
    for (Doubles& part : to) part = hn::Xor(part, sign);
  }
  for (std::size_t i = 0; i < Width; ++i) to[i] = hn::Sub(to[i], from[i]);
  return to;
}

/// sin(x) / x from the square of x. Up to a quarter turn, this Taylor series is within 3e-14.
HWY_INLINE Doubles sinc(Doubles square) {
  constexpr std::array terms{1 / 355687428096000.0,
                             -1 / 1307674368000.0,
                             1 / 6227020800.0,
                             -1 / 39916800.0,
                             1 / 362880.0,
                             -1 / 5040.0,
                             1 / 120.0,
                             -1 / 6.0,
                             1.0};
  return polynomial(wide, square, terms);
}

/// The point that is `share` of the way from `from` to `to`.
template <std::size_t Width>
HWY_INLINE Point<Width> toward(Point<Width> from, const Point<Width>& to, Doubles share) {
  const Point<Width> gap = between(from, to);
  if constexpr (Width == 4) {
    // Slerp, with weights that stay exact as the angle goes to nothing.
    const Doubles chord = hn::Sqrt(dot(gap, gap));
    const Doubles half = hn::Asin(wide, hn::Mul(chord, hn::Set(wide, 0.5)));
    const Doubles square = hn::Mul(hn::Mul(half, half), hn::Set(wide, 4));
    const Doubles scale = hn::Div(hn::Set(wide, 1), sinc(square));
    const Doubles weight = hn::Mul(hn::Mul(share, sinc(hn::Mul(square, hn::Mul(share, share)))), scale);
    const Doubles rest = hn::Sub(hn::Set(wide, 1), share);
    const Doubles other = hn::Mul(hn::Mul(rest, sinc(hn::Mul(square, hn::Mul(rest, rest)))), scale);
    const Doubles outward =
        hn::IfThenElseZero(hn::Gt(share, hn::Zero(wide)), hn::Sub(hn::Add(weight, other), hn::Set(wide, 1)));
    for (Doubles& part : from) part = hn::MulAdd(part, outward, part);
    share = weight;
  }
  for (std::size_t i = 0; i < Width; ++i) from[i] = hn::MulAdd(gap[i], share, from[i]);
  return from;
}

HWY_INLINE bool isIdle(const FilterPass& pass, std::size_t lane) {
  return (unsigned{pass.lanes} >> lane) % (1U << wideStep) == 0;
}

/// Finds each lane's lag, and how much of a gap remains at `now`.
template <std::size_t Width>
HWY_INLINE void measure(FilterPass& pass, double now, WideRow& remaining) {
  FilterBlock& block = *pass.block;
  unsigned moving = 0;
  for (std::size_t lane = 0; lane < blockLanes; lane += wideStep) {
    if (isIdle(pass, lane)) continue;
    const Doubles time = load(block.time, lane);
    const auto moves = hn::And(maskOf(wide, pass.lanes >> lane), hn::Lt(time, hn::Set(wide, now)));
    moving |= bitsOf(wide, moves) << lane;
    Doubles lag = hn::Zero(wide);
    for (std::size_t k = 0; k < block.depth; ++k) {
      const Point<Width> gap = between(load<Width>(pass.stages + k * Width, lane),
                                       load<Width>(pass.stages + (k + 1) * Width, lane));
      lag = hn::Max(lag, dot(gap, gap));
    }
    update(block.lag, lane, moves, lag);
    update(block.time, lane, moves, hn::Set(wide, now));
    const Doubles power = hn::Div(hn::Sub(time, hn::Set(wide, now)), load(block.tau, lane));
    hn::Store(hn::Exp(wide, hn::IfThenElseZero(moves, hn::Max(power, hn::Set(wide, -700)))), wide,
              &remaining.lanes[lane]);
  }
  pass.lanes = static_cast<LaneMask>(moving);
}

template <std::size_t Width>
HWY_INLINE void moveStage(const FilterPass& pass, std::uint32_t stage, const WideRow& remaining) {
  WideRow* rows = pass.stages + stage * Width;
  for (std::size_t lane = 0; lane < blockLanes; lane += wideStep) {
    if (isIdle(pass, lane)) continue;
    const auto isOwn = hn::Ge(load(pass.block->order, lane), hn::Set(wide, stage));
    const Point<Width> moved = toward(load<Width>(rows - Width, lane), load<Width>(rows, lane),
                                      hn::IfThenElseZero(isOwn, load(remaining, lane)));
    const auto moves = maskOf(wide, pass.lanes >> lane);
    for (std::size_t i = 0; i < Width; ++i) update(rows[i], lane, moves, moved[i]);
  }
}

template <std::size_t Width>
HWY_INLINE void filterAll(std::span<FilterPass> passes, double now) {
  std::array<WideRow, mostFilterPasses> remaining;
  std::uint32_t deepest = 0;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    measure<Width>(passes[i], now, remaining[i]);
    deepest = std::max(deepest, passes[i].block->depth);
  }
  // Each stage waits for the one before, so the blocks take turns.
  for (std::uint32_t stage = 1; stage <= deepest; ++stage) {
    for (std::size_t i = 0; i < passes.size(); ++i) {
      if (stage <= passes[i].block->depth) moveStage<Width>(passes[i], stage, remaining[i]);
    }
  }
}

}  // namespace

void filter(std::span<FilterPass> passes, std::size_t components, double now) {
  switch (components) {
    case 1: return filterAll<1>(passes, now);
    case 2: return filterAll<2>(passes, now);
    case 3: return filterAll<3>(passes, now);
    default: return filterAll<4>(passes, now);
  }
}

}  // namespace x3flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace x3flow {

HWY_EXPORT(filter);

void filter(std::span<FilterPass> passes, std::size_t components, double now) {
  HWY_DYNAMIC_DISPATCH(filter)(passes, components, now);
}

}  // namespace x3flow
#endif
