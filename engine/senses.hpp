// The part of a world that turns gestures, and the places of things, into the events of sensors.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

#include <x3flow/gesture.hpp>

namespace x3flow {

class Run;

class Senses {
 public:
  /// Sensors are evaluated before the cascade, and again after it has moved things.
  enum class Phase : std::uint8_t { before, after };

  Senses() = default;
  Senses(const Senses&) = delete;
  Senses& operator=(const Senses&) = delete;
  virtual ~Senses() = default;

  /// Throws Error for a gesture that makes no sense in this scene.
  virtual void check(const SceneGraph& graph, const Gesture& gesture) const = 0;
  /// For the next frame.
  virtual void take(const Gesture& gesture) = 0;
  virtual void sense(Run& run, Phase phase) = 0;
  virtual Viewer viewer(Run& run) = 0;

  /// The world has another Run from now on.
  virtual void forgetScene() = 0;
  /// These nodes, by id, start afresh.
  virtual void forgetNodes(const std::vector<bool>& nodes) = 0;
  /// Into what an earlier call has made, if that is not null.
  virtual void save(std::shared_ptr<void>& saved) const = 0;
  virtual void restore(const void* saved) = 0;
};

}  // namespace x3flow
