#include "exporters/gltf/length.hpp"

#include "nodes/hanim/channels.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow::gltf {
namespace {

// In seconds. A clock that takes a day for its round is not meant to be watched to the end.
constexpr double longestWait = 300;
// A longer animation is not worth it just for all loops to close at once.
constexpr double longestCommonCycle = 60;

struct Play {
  bool loops;
  /// A cycle; or else what is still to come.
  double seconds;
};

std::optional<Play> playOfTimer(const Fields& fields, NodeId node, RouteEnds& routed) {
  if (!fields.get<bool>(node, "isActive") || fields.get<bool>(node, "isPaused")) return std::nullopt;
  const auto cycle = fields.get<double>(node, "cycleInterval");
  if (!fields.get<bool>(node, "loop"))
    return Play{false, cycle * (1 - fields.get<float>(node, "fraction_changed"))};
  const NodeType& type = fields.graph().typeOf(node);
  const bool cycleShows = routed.contains({node, type.indexOf("fraction_changed")}) ||
                          routed.contains({node, type.indexOf("cycleTime")});
  return cycleShows ? std::optional(Play{true, cycle}) : std::nullopt;
}

std::optional<Play> playOfMotion(const Fields& fields, NodeId node) {
  const auto number = [&](std::string_view field) { return fields.get<std::int32_t>(node, field); };
  const double increment = number("frameIncrement");
  if (!fields.get<bool>(node, "enabled") || increment == 0) return std::nullopt;
  const double first = std::max(number("startFrame"), 0);
  const double last = endOfMotion(number("endFrame"), number("frameCount") - 1);
  const double pace = fields.get<double>(node, "frameDuration") / std::abs(increment);
  if (fields.get<bool>(node, "loop")) return Play{true, (last - first + 1) * pace};
  return Play{false, (increment > 0 ? last - number("frameIndex") : number("frameIndex") - first) * pace};
}

std::optional<Play> playOf(const Fields& fields, NodeId node, RouteEnds& routed) {
  const NodeType& type = fields.graph().typeOf(node);
  if (isStandard(type, "TimeSensor")) return playOfTimer(fields, node, routed);
  if (isStandard(type, "HAnimMotion")) return playOfMotion(fields, node);
  if (isStandard(type, "AnimationCurves")) return Play{true, fields.get<double>(node, "duration_changed")};
  return std::nullopt;
}

}  // namespace

double fullLengthOf(Recording& recording, double now, double fps) {
  const Fields& fields = recording.latest();
  const double slack = 0.5 / fps;
  RouteEnds routed(fields.graph());
  std::set<double> cycles;
  double end = now;
  for (std::uint32_t index = 0; index < fields.graph().nodes.size(); ++index) {
    const NodeId node{index};
    const std::optional<Play> play =
        fields.graph().isUnloaded(node) ? std::nullopt : playOf(fields, node, routed);
    if (!play || play->seconds < slack) continue;
    if (play->seconds > longestWait) {
      recording.warn(node,
                     fmt::format("{} {:g} s: the rest is left out, unless --until asks for it",
                                 play->loops ? "has a cycle of" : "goes on for another", play->seconds));
    } else if (play->loops) {
      cycles.insert(play->seconds);
    } else {
      end = std::max(end, now + play->seconds);
    }
  }
  if (cycles.empty()) return end;

  const double longest = *cycles.rbegin();
  const auto fewest = static_cast<std::int64_t>(std::ceil((end - slack) / longest));
  const auto lengthOf = [&](std::int64_t count) { return static_cast<double>(count) * longest; };
  for (std::int64_t count = fewest; lengthOf(count) <= longestCommonCycle; ++count) {
    const auto closes = [&](double cycle) {
      return std::abs(std::remainder(lengthOf(count), cycle)) <= slack;
    };
    if (std::all_of(cycles.begin(), cycles.end(), closes)) return lengthOf(count);
  }
  return lengthOf(fewest);
}

}  // namespace x3flow::gltf
