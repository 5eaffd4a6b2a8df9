// Runs the dampers of single values: their chains a block at a time, and a reaction only for those that
// start, arrive or are told something other than their destination.
#pragma once

#include <x3flow/detail/reactions.hpp>
#include "nodes/followers/damper.hpp"

namespace x3flow {

template <class Node>
class DamperKernel final : public Reactions<Node> {
  using Base = Reactions<Node>;
  using Element = typename Node::Element;

 public:
  explicit DamperKernel(const Family& dampers) : Base(dampers), aims_(dampers.lanes.size() / blockLanes) {
    chains_.resize(dampers.lanes.size());
  }

  [[nodiscard]] std::unique_ptr<Kernel> clone() const override {
    return std::make_unique<DamperKernel>(*this);
  }

  void assign(const Kernel& clone) override {
    Base::assign(clone);
    chains_ = static_cast<const DamperKernel&>(clone).chains_;
    aims_ = static_cast<const DamperKernel&>(clone).aims_;
  }

  void adopt(const Kernel& old, std::uint32_t oldLane, std::uint32_t lane) override {
    Base::adopt(old, oldLane, lane);
    const auto& other = static_cast<const DamperKernel&>(old);
    chains_[lane / blockLanes].copy(lane % blockLanes, other.chains_[oldLane / blockLanes],
                                    oldLane % blockLanes);
    Aims& aims = aims_[lane / blockLanes];
    aims.destinations[lane % blockLanes] =
        other.aims_[oldLane / blockLanes].destinations[oldLane % blockLanes];
    setLane(aims.moving, lane, this->node(lane).isMoving());
  }

  void run(Cascade& cascade, List<Job> jobs) override {
    const auto choose = [&](std::size_t i) {
      return std::pair(jobs[i].block, static_cast<LaneMask>(aims_[jobs[i].block].moving & jobs[i].lanes()));
    };
    chains_.advance(cascade.state().now, jobs.size(), choose, [&](std::size_t i, LaneMask moved) {
      const Job& job = jobs[i];
      const LaneMask done = follow(cascade, job, moved & aims_[job.block].steady & ~job.addressed);
      forEachLane(job.lanes() & ~done, [&](std::uint32_t lane) { react(cascade, job, lane); });
    });
  }

 private:
  /// What the nodes of a block said after their last reaction.
  struct Aims {
    std::array<double, blockLanes> leastLags{};
    /// Exactly as they were sent.
    std::array<Element, blockLanes> destinations{};
    LaneMask moving = 0;
    LaneMask steady = 0;
  };

  /// Sends the positions of those lanes that are still under way, and returns them.
  LaneMask follow(Cascade& cascade, const Job& job, LaneMask lanes) {
    auto& block = chains_[job.block];
    Aims& aims = aims_[job.block];
    Store& store = cascade.store();
    const Cell* sources = cascade.streamedSourcesOf(job);
    const Spot output = this->family().columns[Node::valuePort].at(job.block * blockLanes);
    auto* values = reinterpret_cast<Element*>(store.at(output.cell));
    forEachLane(lanes, [&](std::uint32_t lane) {
      bool goesOn = block.lag.lanes[lane] > aims.leastLags[lane];
      if (goesOn && (job.streamed & laneBit(lane)) != 0) {
        const auto destination = store.get<Element>(sources[lane]);
        aims.destinations[lane] = destination;
        block.set(lane, 0, destination);
        goesOn = !block.isAtRest(lane);
      }
      if (goesOn) {
        values[lane] = block.position(lane);
      } else {
        setLane(lanes, lane, false);
      }
    });
    if (lanes != 0) {
      cascade.fire(output.slot / blockLanes, lanes);
      cascade.keepAwake(job.unit, lanes);
    }
    return lanes;
  }

  void react(Cascade& cascade, const Job& job, std::uint32_t lane) {
    Aims& aims = aims_[job.block];
    const std::uint32_t own = job.block * blockLanes + lane;
    this->node(own).resume(chains_, own, aims.destinations[lane]);
    Tick tick(cascade, this->family(), job, lane);
    const Node& node = Base::react(tick);
    aims.destinations[lane] = node.destination()[0];
    aims.leastLags[lane] = node.leastLag();
    setLane(aims.moving, lane, node.isMoving());
    setLane(aims.steady, lane, node.isSteady() && !cascade.mayCut());
  }

  Chains<Element> chains_;
  std::vector<Aims> aims_;
};

template <class Node>
const Behaviour& damperBehaviour() {
  return behaviourOf<Node, std::conditional_t<Node::isOfList, Reactions<Node>, DamperKernel<Node>>>();
}

}  // namespace x3flow
