// Runs two scenes side by side, to show that a conversion or a refactoring has kept their behaviour.
#pragma once

#include <x3flow/explain.hpp>

namespace x3flow {

struct DiffOptions {
  double until = 10;
  /// Patterns that both scenes must match. Without any, every field at either end of a ROUTE or IS is
  /// compared.
  std::vector<std::string> watch;
  /// Without it, numbers agree within 1e-5, relative above 1.
  std::optional<double> within;
};

struct Divergence {
  struct Side {
    /// Such as "sends 1 0 0".
    std::string outcome;
    Explanation explanation;
  };

  double time = 0;
  std::string field;
  std::array<Side, 2> sides;
};

struct DiffResult {
  /// The first; of several in one frame, the one furthest upstream.
  std::optional<Divergence> divergence;
  std::size_t comparedFields = 0;
  std::uint64_t comparedEvents = 0;
  /// Fields that one scene lacks. They are a divergence only if they are watched, or are more than machinery.
  std::vector<std::string> unmatched;
};

/// The playbacks have their events, and one frame rate. Fields are paired by name. Throws Error.
DiffResult diff(Playback& a, Playback& b, const DiffOptions& options = {});

std::string toString(const DiffResult& result, std::string_view nameOfA, std::string_view nameOfB);

}  // namespace x3flow
