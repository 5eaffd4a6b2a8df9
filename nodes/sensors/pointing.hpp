// Which sensors the pointer is over, and which it holds (20.2).
#pragma once

#include "nodes/sensors/drags.hpp"
#include "nodes/sensors/kinds.hpp"
#include "nodes/sensors/paths.hpp"

namespace x3flow {

class Pointing {
 public:
  /// A sensor that is pointed at or held.
  struct Contact {
    /// Whether it follows the Pointer, rather than Touches.
    bool followsRay = false;
    bool isOver = false;
    bool isActive = false;
    bool saidOver = false;
    glm::dmat4 matrix{1};
    /// In the sensor's coordinates.
    glm::dvec3 point{0};
    glm::dvec3 normal{0, 0, 1};
    Vec2f texCoord;
    std::optional<Drag> drag;

    // What has happened in this frame.
    bool isVisited = false;
    bool hasMoved = false;
    bool isSwitched = false;
    bool isClicked = false;
  };

  /// What a snapshot keeps.
  struct State {
    std::map<NodeId, Contact> contacts;
    Pointer pointer;
    bool isDown = false;
  };

  Pointing(State& state, const Sensors& sensors) : state_(state), sensors_(sensors) {}

  /// A frame with gestures is look(), an apply() for each, and report().
  void look(const Fields& fields, const glm::dmat4& viewer);
  void apply(Run& run, const Pointer& pointer);
  void apply(Run& run, const Button& button);
  void apply(Run& run, const Touch& touch);
  void report(Run& run);
  [[nodiscard]] bool isJustReleased(NodeId sensor) const {
    const auto found = state_.contacts.find(sensor);
    return found != state_.contacts.end() && found->second.isSwitched && !found->second.isActive;
  }
  /// A sensor that is disabled lets go at once.
  void dropDisabled(Run& run);

 private:
  /// The instances of the lowest enabled sensors above a node.
  [[nodiscard]] std::vector<std::uint32_t> sensorsAbove(const Fields& fields, NodeId node);
  void hover(const Fields& fields);
  void press(const Run& run, NodeId sensor, Contact& contact) const;

  State& state_;
  const Sensors& sensors_;
  std::optional<Paths> paths_;
  std::uint64_t graphRevision_ = 0;
  /// By the group whose geometry they watch, which is null for the whole scene: instances of sensors.
  std::unordered_map<NodeId, std::vector<std::uint32_t>> watchers_;
};

}  // namespace x3flow
