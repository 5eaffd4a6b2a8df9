// The schedule against a naive model of the rules for one timestamp.
#include "tests/support/random_graph.hpp"

#include <doctest/doctest.h>

#include <deque>

namespace x3flow::test {
namespace {

using Kind = RandomGraph::Kind;
using Delivery = RandomGraph::HostEvent;

class Model {
 public:
  explicit Model(const RandomGraph& graph)
      : graph_(graph),
        count_(graph.nodes.size()),
        reaches_(count_, std::vector<char>(count_)),
        shownStep_(count_, -1) {
    for (const auto& node : graph.nodes)
      frame_.held.push_back(node.kind == Kind::number || node.kind == Kind::ramp ? node.a : 0);
    for (const auto route : graph.routes) {
      if (reaches_[route.from][route.to] == 0) routes_.push_back(route);  // a repeated ROUTE is ignored
      reaches_[route.from][route.to] = 1;
    }
    for (std::size_t via = 0; via < count_; ++via) {
      for (std::vector<char>& row : reaches_) {
        for (std::size_t to = 0; row[via] != 0 && to < count_; ++to)
          row[to] = static_cast<char>(row[to] | reaches_[via][to]);
      }
    }
  }

  RandomGraph::Frame step(const std::vector<Delivery>& hostEvents) {
    frame_.sent.clear();
    done_.assign(count_, false);
    for (std::size_t node = 0; node < count_; ++node) settle(node, hostEvents);
    return frame_;
  }

 private:
  [[nodiscard]] bool together(std::size_t a, std::size_t b) const {
    return a == b || (reaches_[a][b] != 0 && reaches_[b][a] != 0);
  }

  // Runs a node, or its whole cycle, after everything that leads to it.
  void settle(std::size_t node, const std::vector<Delivery>& hostEvents) {
    if (done_[node]) return;
    for (std::size_t other = 0; other < count_; ++other) done_[other] = done_[other] || together(node, other);
    std::deque<Delivery> queue;
    std::copy_if(hostEvents.begin(), hostEvents.end(), std::back_inserter(queue),
                 [&](Delivery it) { return together(it.node, node); });
    for (const auto [from, to] : routes_) {
      if (!together(to, node) || together(from, node)) continue;
      settle(from, hostEvents);
      if (frame_.sent.contains(from)) queue.push_back({to, frame_.sent[from]});
    }
    for (const bool inCycle = reaches_[node][node] != 0; !queue.empty(); queue.pop_front())
      deliver(queue.front(), inCycle, queue);
  }

  void deliver(Delivery event, bool inCycle, std::deque<Delivery>& queue) {
    const std::optional<float> result = react(event);
    if (!result) return;
    const Kind kind = graph_.nodes[event.node].kind;
    const bool isCut = inCycle && frame_.sent.contains(event.node);
    if (!isCut || (kind != Kind::ramp && kind != Kind::steps)) frame_.held[event.node] = *result;
    if (isCut) return;
    frame_.sent[event.node] = *result;
    for (const auto [from, to] : routes_) {
      if (from == event.node && together(from, to)) queue.push_back({to, *result});
    }
  }

  std::optional<float> react(Delivery event) {
    const auto [kind, a, b] = graph_.nodes[event.node];
    if (kind == Kind::ramp) return a + (b - a) * std::clamp(event.value, 0.0F, 1.0F);
    if (kind == Kind::toggle)
      return event.value != 0 ? std::optional(1 - frame_.held[event.node]) : std::nullopt;
    if (kind != Kind::steps) return event.value;
    const float step = event.value >= 0.5 ? 1 : 0;
    return std::exchange(shownStep_[event.node], step) != step ? std::optional(step) : std::nullopt;
  }

  const RandomGraph& graph_;
  std::size_t count_;
  std::vector<RandomGraph::Route> routes_;
  std::vector<std::vector<char>> reaches_;
  std::vector<float> shownStep_;
  std::vector<bool> done_;
  RandomGraph::Frame frame_;
};

TEST_CASE("random route graphs send and hold what the naive model does") {
  CHECK(forAllSeeds([](std::uint32_t seed) {
    const RandomGraph graph(seed);
    Model model(graph);
    std::vector<RandomGraph::Frame> expected;
    for (const auto& events : graph.events) expected.push_back(model.step(events));
    return graph.run(RandomGraph::Spelling::classic) == expected;
  }));
}

}  // namespace
}  // namespace x3flow::test
