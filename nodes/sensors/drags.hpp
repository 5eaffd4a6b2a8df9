// What PlaneSensor, CylinderSensor and SphereSensor make of a pointer's motion (20.4).
#pragma once

#include "engine/run.hpp"
#include "nodes/sensors/geometry.hpp"

namespace x3flow {

/// One press of a drag sensor. It keeps the coordinates that the sensor had then.
class Drag {
 public:
  /// `start` is in the sensor's coordinates. `bearing`, if there is one, is the ray's direction in the world.
  Drag(const Run& run, NodeId sensor, const glm::dmat4& sensorToWorld, const glm::dvec3& start,
       const std::optional<glm::dvec3>& bearing);

  /// Follows a ray in the world, unless that misses the sensor's plane.
  void follow(const Ray& ray);
  /// In the sensor's coordinates.
  void moveTo(const glm::dvec3& point) { track(glm::conjugate(axes_) * point); }
  /// Sends the track point and the output, if it has moved.
  void report(Run& run, NodeId sensor);
  /// Keeps the last output as the offset.
  void finish(Run& run, NodeId sensor) const;

 private:
  enum class Surface : std::uint8_t { plane, disk, cylinder, sphere };

  void track(const glm::dvec3& point);

  /// The axisRotation. Points are kept in the axes that it gives.
  glm::dquat axes_{1, 0, 0, 0};
  glm::dmat4 fromWorld_;
  Surface surface_ = Surface::plane;
  glm::dvec3 start_, point_;
  /// About Y since the press, over any number of turns.
  double angle_ = 0;
  bool hasMoved_ = false;
  std::optional<Value> nextOffset_;
};

}  // namespace x3flow
