// The host's own nodes, written like the built-in ones: see <x3flow/ports.hpp>.
//
//   auto types = std::make_shared<x3flow::NodeTypes>();
//   types->add("Counter", Counter{});
//   types->attach("Logic", DoorLogic{&game});
//   auto scene = x3flow::load("door.x3dv", {.nodeTypes = types});
//
// Each node starts as a copy of the one given. Its members are its state, which snapshots copy.
#pragma once

#include <x3flow/detail/reactions.hpp>
#include <x3flow/world.hpp>

namespace x3flow {

namespace detail {

/// Lets a frame finish whatever a node throws.
template <class Node>
class HostReactions final : public Reactions<Node> {
 public:
  explicit HostReactions(const Family& nodes)
      : Reactions<Node>(nodes, *static_cast<const Node*>(nodes.behaviour->original.get())) {}

  [[nodiscard]] std::unique_ptr<Kernel> clone() const override {
    return std::make_unique<HostReactions>(*this);
  }

  void start(Cascade& cascade, std::uint32_t lane) override {
    guard(cascade, lane, [&] { Reactions<Node>::start(cascade, lane); });
  }
  void run(Cascade& cascade, List<Job> jobs) override {
    forEachTick(cascade, this->family(), jobs,
                [&](Tick& tick) { guard(cascade, tick.lane(), [&] { this->react(tick); }); });
  }

 private:
  template <class Action>
  void guard(Cascade& cascade, std::uint32_t lane, const Action& action) const {
    try {
      action();
    } catch (...) {
      cascade.reportFailure(this->family().lanes[lane].owner.node);
    }
  }
};

}  // namespace detail

/// Finish it before the first load. Its functions throw Error for a name that is taken or a port that does
/// not fit.
class NodeTypes {
 public:
  /// A type with a field for each port. It also stands in for a PROTO or EXTERNPROTO of that name. A `double`
  /// port is an SFTime, unless its default is an SFDouble. The name of a standard node that has no behaviour
  /// gives that node one.
  template <class Node>
  void add(const std::string& name, const Node& original, const FieldValues& defaults = {}) {
    addType(name, hostBehaviourOf(original), defaults);
  }

  /// Runs in place of each Script with that DEF name, whose fields its ports must match.
  template <class Node>
  void attach(const std::string& scriptName, const Node& original) {
    addScript(scriptName, hostBehaviourOf(original));
  }

  // For the loader.

  [[nodiscard]] const NameMap<std::shared_ptr<const NodeType>>& types() const { return types_; }
  void attachTo(NodeType& script, std::string_view name) const;

 private:
  template <class Node>
  static Behaviour hostBehaviourOf(const Node& original) {
    Behaviour behaviour = describeBehaviour<Node, detail::HostReactions<Node>>(original);
    behaviour.original = std::make_shared<const Node>(original);
    return behaviour;
  }
  void addType(const std::string& name, const Behaviour& behaviour, const FieldValues& defaults);
  void addScript(const std::string& name, Behaviour behaviour);

  NameMap<std::shared_ptr<const NodeType>> types_;
  NameMap<Behaviour> scripts_;
};

}  // namespace x3flow
