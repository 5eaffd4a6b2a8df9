// For nodes that move in equal steps of time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace x3flow {

/// How far apart rounding can put two times that are meant to be one.
inline double slack(double a, double b) {
  return 8 * std::numeric_limits<double>::epsilon() * std::max(std::abs(a), std::abs(b));
}

/// Whole periods from `start` until `now`. A frame that lands on an end, to within rounding, is on it.
inline std::int64_t ticksBy(double now, double start, double period) {
  return static_cast<std::int64_t>(
      std::clamp(std::floor((now + slack(now, start) - start) / period), 0.0, 1e15));
}

/// When to be woken for that tick.
inline double timeOfTick(std::int64_t tick, double start, double period) {
  const double time = start + static_cast<double>(tick) * period;
  return time - 2 * slack(time, start);
}

}  // namespace x3flow
