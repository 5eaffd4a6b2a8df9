// Random route graphs, with fan-in, diamonds and cycles, and random host events for them.
#pragma once

#include <x3flow/x3flow.hpp>

#include <map>

namespace x3flow::test {

struct RandomGraph {
  enum class Kind : std::uint8_t { number, ramp, steps, flag, toggle };
  struct Node {
    Kind kind;
    /// A field's written value, or a ramp's two ends. Eighths, so that no arithmetic rounds differently.
    float a, b;
  };
  struct Route {
    std::size_t from, to;
  };
  struct HostEvent {
    std::size_t node;
    float value;
  };
  /// By node: what it sent in one frame, and what it holds after it. Booleans are 0 and 1.
  struct Frame {
    std::map<std::size_t, float> sent;
    std::vector<float> held;
    bool operator==(const Frame&) const = default;
  };

  explicit RandomGraph(std::uint32_t seed);

  enum class Spelling : std::uint8_t { classic, xml, json, inProto };
  [[nodiscard]] std::string text(Spelling spelling) const;
  /// Runs it in x3flow.
  [[nodiscard]] std::vector<Frame> run(Spelling spelling) const;

  std::vector<Node> nodes;
  std::vector<Route> routes;
  /// By frame.
  std::vector<std::vector<HostEvent>> events;
};

/// Calls `holds` with 200 seeds, the same each time, and reports one for which it is false.
bool forAllSeeds(bool (*holds)(std::uint32_t seed));

}  // namespace x3flow::test
