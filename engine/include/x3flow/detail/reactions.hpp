// Makes a Behaviour, and the kernel that runs it, of a node that is written with ports.
#pragma once

#include <x3flow/ports.hpp>

namespace x3flow {

void forEachTick(Cascade& cascade, const Family& family, List<Job> jobs, const auto& react) {
  for (const Job& job : jobs) {
    forEachLane(job.lanes(), [&](std::uint32_t lane) {
      Tick tick(cascade, family, job, lane);
      react(tick);
    });
  }
}

template <class Node>
concept Starts = requires(Node& node, Tick& tick) {
  node.start(tick);
};

/// The kernel of a node that is plain scalar code: calls `react(Tick&)`, and first `start(Tick&)` if it has
/// one.
template <class Node>
class Reactions : public Kernel {
 public:
  explicit Reactions(const Family& family, const Node& original = Node())
      : family_(family), nodes_(family.behaviour->reactsAsOne ? 1 : family.usedLanes(), original) {}

  [[nodiscard]] std::unique_ptr<Kernel> clone() const override { return std::make_unique<Reactions>(*this); }

  void assign(const Kernel& clone) override { nodes_ = static_cast<const Reactions&>(clone).nodes_; }

  void start(Cascade& cascade, std::uint32_t lane) override {
    if constexpr (Starts<Node>) {
      Tick tick(cascade, family_, lane);
      Ports::bind(nodes_[lane], tick);
      nodes_[lane].start(tick);
    }
  }

  void adopt(const Kernel& old, std::uint32_t oldLane, std::uint32_t lane) override {
    nodes_[lane] = static_cast<const Reactions&>(old).nodes_[oldLane];
  }

  void run(Cascade& cascade, List<Job> jobs) override {
    forEachTick(cascade, family_, jobs, [&](Tick& tick) { react(tick); });
  }

  [[nodiscard]] const Node& node(std::uint32_t lane) const { return nodes_[lane]; }

 protected:
  Node& node(std::uint32_t lane) { return nodes_[lane]; }

  const Node& react(Tick& tick) {
    Node& node = nodes_[tick.lane()];
    Ports::bind(node, tick);
    node.react(tick);
    return node;
  }
  [[nodiscard]] const Family& family() const { return family_; }

 private:
  const Family& family_;
  std::vector<Node> nodes_;
};

/// The kernel of a node that nothing changes but its fields, and so needs no memory of its own.
template <class Node>
class Reflexes final : public StatelessKernel<Reflexes<Node>> {
 public:
  explicit Reflexes(const Family& family) : family_(family) {}

  void run(Cascade& cascade, List<Job> jobs) override {
    forEachTick(cascade, family_, jobs, [](Tick& tick) {
      Node node;
      Ports::bind(node, tick);
      node.react(tick);
    });
  }

 private:
  const Family& family_;
};

template <class Node>
concept Stateless = !Starts<Node> && requires(const Node& node, Tick& tick) {
  node.react(tick);
};

template <class Node, class NodeKernel>
Behaviour describeBehaviour(Node original = Node()) {
  Behaviour behaviour;
  behaviour.ports = Ports::of(original);
  behaviour.actsByItself = Starts<Node>;
  behaviour.makeKernel = [](const Family& family) -> std::unique_ptr<Kernel> {
    return std::make_unique<NodeKernel>(family);
  };
  return behaviour;
}

template <class Node, class NodeKernel = std::conditional_t<Stateless<Node>, Reflexes<Node>, Reactions<Node>>>
const Behaviour& behaviourOf() {
  static const Behaviour behaviour = describeBehaviour<Node, NodeKernel>();
  return behaviour;
}

}  // namespace x3flow
