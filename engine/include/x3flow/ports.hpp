// What a behaviour is written with. A node is a struct of ports and state:
//
//   struct BooleanTrigger {
//     In<double> set_triggerTime;
//     Out<bool> triggerTrue;
//
//     void declare(Ports& port) {
//       port("set_triggerTime", set_triggerTime);
//       port("triggerTrue", triggerTrue);
//     }
//     void react(Tick&) {
//       if (set_triggerTime.last()) triggerTrue.send(true);
//     }
//   };
//
// An output leaves once per timestamp, with the last value that the node sent.
#pragma once

#include <x3flow/detail/cascade.hpp>

#include <cmath>

namespace x3flow {

/// An event that has reached a node.
using Arrival = const Link*;

/// One reaction of one node.
class Tick {
 public:
  /// Outside a frame, or for reading only.
  Tick(Cascade& cascade, const Family& family, std::uint32_t lane)
      : cascade_(cascade), family_(family), lane_(lane) {}
  /// Takes the lane's events, and stores those that need no decision of the node's.
  Tick(Cascade& cascade, const Family& family, const Job& job, std::uint32_t laneOfBlock)
      : cascade_(cascade),
        family_(family),
        lane_(job.block * blockLanes + laneOfBlock),
        events_(cascade.eventsOf(job, laneOfBlock)) {
    if ((job.addressed & laneBit(laneOfBlock)) != 0) storeEvents();
  }

  [[nodiscard]] double now() const { return cascade_.state().now; }
  /// The time of the frame before; in frame 0, of that frame.
  [[nodiscard]] double before() const { return cascade_.state().before; }
  [[nodiscard]] std::optional<double> origin() const { return cascade_.state().origin; }
  /// All of the node's events, across its inputs, in the order of their ROUTEs.
  [[nodiscard]] List<Arrival> events() const { return events_; }

  /// React in the next frame, or in the first at or after `time`, even without an event.
  void keepAwake() { cascade_.keepAwake(vertex() / blockLanes, laneBit(vertex())); }
  void wakeAt(double time) { cascade_.state().alarms.set(vertex(), time); }

  /// Gives this node, an Inline, other contents before the next frame.
  void reload(Value urls) { cascade_.state().reloads.push_back({node(), std::move(urls)}); }

  [[nodiscard]] const SceneGraph& graph() const { return cascade_.program().graph; }
  [[nodiscard]] NodeId node() const { return family_.lanes[lane_].owner.node; }
  /// Of the node's file: ten times the X3D version, or 20 for VRML97.
  [[nodiscard]] int version() const { return graph().scopes[graph()[node()].scope].version; }

  [[nodiscard]] Cascade& cascade() const { return cascade_; }
  [[nodiscard]] const Family& family() const { return family_; }
  [[nodiscard]] std::uint32_t lane() const { return lane_; }

 private:
  void storeEvents() const;
  [[nodiscard]] std::uint32_t vertex() const { return family_.lanes[lane_].vertex; }

  Cascade& cascade_;
  const Family& family_;
  std::uint32_t lane_;
  List<Arrival> events_;
};

/// A node's hold on one of its fields, valid during a reaction.
template <class T, Access Kind>
class Port {
 public:
  /// The values of this port's events, in order.
  class Events {
   public:
    Events(const Port& port, List<Arrival> rest) : port_(port), rest_(rest) { skipOthers(); }
    [[nodiscard]] Events begin() const { return *this; }
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }
    bool operator==(std::default_sentinel_t /*end*/) const { return rest_.empty(); }
    T operator*() const { return port_.store().template get<T>(rest_.front()->from); }
    void operator++() {
      rest_ = rest_.subspan(1);
      skipOthers();
    }

   private:
    void skipOthers() {
      while (!rest_.empty() && !port_.got(rest_.front())) rest_ = rest_.subspan(1);
    }

    const Port& port_;
    List<Arrival> rest_;
  };

  [[nodiscard]] bool got(Arrival event) const { return event->port == index_ && event->lane == lane_; }
  /// The event's value, if it came to this port.
  [[nodiscard]] std::optional<T> from(Arrival event) const {
    return got(event) ? std::optional<T>(store().template get<T>(event->from)) : std::nullopt;
  }
  [[nodiscard]] Events events() const { return {*this, tick_->events()}; }
  [[nodiscard]] std::optional<T> last() const {
    std::optional<T> value;
    for (const T& event : events()) value = event;
    return value;
  }

  T operator*() const requires(Kind != Access::inputOnly) { return store().template get<T>(spot().cell); }

  /// Drops NaN and infinity, with a warning.
  void send(const T& value) const requires(sends(Kind)) {
    if (isFinite(value)) {
      preset(value);
      tick_->cascade().send(spot().slot);
    } else {
      const NodeId node = tick_->family().lanes[lane_].owner.node;
      tick_->cascade().reportOverflow({node, tick_->graph().typeOf(node).portFields[index_].value()});
    }
  }
  /// In this timestamp.
  [[nodiscard]] bool hasSent() const requires(sends(Kind)) {
    const CascadeState& state = tick_->cascade().state();
    return state.sentAt[spot().slot] == state.stamp;
  }
  /// Sends a state, such as isActive, if it is not the one last sent.
  void announce(const T& value) const requires(sends(Kind)) {
    if (**this != value) send(value);
  }
  /// Changes what the field reads as, without an event.
  void preset(const T& value) const requires(Kind != Access::inputOnly) {
    if constexpr (scalarOf(typeOf<T>) == Scalar::Node)
      tick_->graph().requireFit(field(), Value::of(value), [&] { return field().name; });
    store().set(spot().cell, value);
  }

  /// For a list: makes room for `count` elements, which the node fills in place and then sends with
  /// publish().
  [[nodiscard]] auto overwrite(std::size_t count) const
      requires(isList(typeOf<T>) && scalarOf(typeOf<T>) != Scalar::Node) {
    return store().template overwrite<typename T::value_type>(spot().cell, count);
  }
  void publish() const requires(sends(Kind)) { tick_->cascade().send(spot().slot); }

  [[nodiscard]] const Column& column() const { return tick_->family().columns[index_]; }

 private:
  friend class Ports;

  [[nodiscard]] const FieldInfo& field() const {
    const NodeType& type = tick_->graph().typeOf(tick_->family().lanes[lane_].owner.node);
    return type.fields[type.portFields[index_].value()];
  }
  [[nodiscard]] Store& store() const { return tick_->cascade().store(); }
  [[nodiscard]] Spot spot() const { return column().at(lane_); }

  const Tick* tick_ = nullptr;
  std::uint32_t lane_ = 0;
  PortIndex index_ = 0;
};

template <class T>
using In = Port<T, Access::inputOnly>;
template <class T>
using Out = Port<T, Access::outputOnly>;
template <class T>
using InOut = Port<T, Access::inputOutput>;
/// An initializeOnly field; or, declared without a name, a plain value that the node keeps, at first zero.
template <class T>
using Init = Port<T, Access::initializeOnly>;

/// Given to a node's declare(): once to learn its ports, and before each reaction to bind them.
class Ports {
 public:
  template <class Node>
  static std::vector<PortInfo> of(Node&& node) {
    std::vector<PortInfo> described;
    Ports ports(nullptr, 0, &described);
    node.declare(ports);
    return described;
  }
  template <class Node>
  [[gnu::flatten]] static void bind(Node& node, const Tick& tick, std::uint32_t lane) {
    Ports ports(&tick, lane, nullptr);
    node.declare(ports);
  }
  template <class Node>
  static void bind(Node& node, const Tick& tick) {
    bind(node, tick, tick.lane());
  }

  template <class T, Access Kind>
  void operator()(std::string_view name, Port<T, Kind>& port, PortOptions options = {}) {
    if (described_ != nullptr) describe({name, typeOf<T>, Kind, options});
    port.tick_ = tick_;
    port.lane_ = lane_;
    port.index_ = next_++;
  }

 private:
  Ports(const Tick* tick, std::uint32_t lane, std::vector<PortInfo>* described)
      : tick_(tick), described_(described), lane_(lane) {}
  void describe(const PortInfo& port);

  const Tick* tick_;
  std::vector<PortInfo>* described_;
  std::uint32_t lane_;
  PortIndex next_ = 0;
};

}  // namespace x3flow
