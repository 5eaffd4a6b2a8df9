// The part of a world that belongs to one compiled scene. It is made anew when the scene changes.
#pragma once

#include "engine/watches.hpp"

namespace x3flow {

class Run {
 public:
  /// An event that came from outside the cascade.
  struct Delivery {
    FieldRef field;
    const Inlet* inlet;
    bool isSensed;
  };

  Run(Scene played, const WorldOptions& options);

  [[nodiscard]] const SceneGraph& graph() const { return fields.graph(); }
  [[nodiscard]] double now() const { return cascade.state().now; }

  /// False if the stamps had run out, and have been renumbered.
  bool beginFrame(double time);
  void deliver(FieldRef field, const Inlet& inlet, Value value, bool isSensed);
  /// Those of the last frame.
  [[nodiscard]] List<Delivery> deliveries() const { return deliveries_; }
  /// The value of the last frame's delivery to a field, or of the event that a route's source sent.
  [[nodiscard]] Value delivered(FieldRef field) const;
  [[nodiscard]] Value sent(FieldRef source) const;
  /// After a restore.
  void forgetFrame();

  // For sensors, whose nodes are known to have these fields.

  [[nodiscard]] FieldRef ref(NodeId node, std::string_view field) const {
    return {node, graph().typeOf(node).indexOf(field)};
  }
  [[nodiscard]] bool hasSent(NodeId node, std::string_view field) const {
    return fields.changedAt(fields.tap(node, field)) == fields.stamp();
  }
  /// Drops NaN and infinity, with a warning.
  template <class T>
  void emit(NodeId node, std::string_view field, const T& value) {
    const FieldRef output = ref(node, field);
    emit(output, Value::of(value, graph().info(output).type));
  }
  void emit(FieldRef output, Value value);

  Scene scene;
  Cascade cascade;
  Fields fields{cascade};
  Derivers derivers;
  Watches watches{cascade, fields, derivers};

 private:
  std::vector<Delivery> deliveries_;
};

}  // namespace x3flow
