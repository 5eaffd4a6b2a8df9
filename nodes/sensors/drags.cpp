#include "nodes/sensors/drags.hpp"

#include "nodes/sensors/kinds.hpp"

#include <numbers>

namespace x3flow {
namespace {

/// A minimum above the maximum leaves the value free.
double limited(double value, double low, double high) {
  return low > high ? value : std::clamp(value, low, high);
}

/// How far along the ray it first comes within `radius` of the origin, or else is nearest to it.
double reachBall(const glm::dvec3& origin, const glm::dvec3& direction, double radius) {
  const double square = glm::dot(direction, direction);
  const double nearest = -glm::dot(origin, direction) / square;
  const glm::dvec3 miss = origin + direction * nearest;
  const double half = std::sqrt(std::max(radius * radius - glm::dot(miss, miss), 0.0) / square);
  return nearest >= half ? nearest - half : nearest + half;
}

glm::dvec3 level(const glm::dvec3& point) { return {point.x, 0, point.z}; }

}  // namespace

Drag::Drag(const Run& run, NodeId sensor, const glm::dmat4& sensorToWorld, const glm::dvec3& start,
           const std::optional<glm::dvec3>& bearing) {
  const Sense sense = senseOf(run.graph(), sensor);
  if (sense != Sense::sphere) axes_ = toQuaternion(run.fields.get<Rotation>(sensor, "axisRotation"));
  fromWorld_ = glm::inverse(sensorToWorld * glm::mat4_cast(axes_));
  start_ = point_ = glm::conjugate(axes_) * start;
  if (sense == Sense::sphere) surface_ = Surface::sphere;
  if (sense == Sense::cylinder) {
    const double alongAxis = bearing ? std::abs(glm::normalize(moveDirection(fromWorld_, *bearing)).y) : 0;
    surface_ =
        alongAxis > std::cos(run.fields.get<float>(sensor, "diskAngle")) ? Surface::disk : Surface::cylinder;
  }
}

void Drag::follow(const Ray& ray) {
  const glm::dvec3 origin = movePoint(fromWorld_, toVector(ray.origin));
  const glm::dvec3 direction = moveDirection(fromWorld_, toVector(ray.direction));
  double distance = 0;
  switch (surface_) {
    case Surface::plane: distance = (start_.z - origin.z) / direction.z; break;
    case Surface::disk: distance = (start_.y - origin.y) / direction.y; break;
    case Surface::cylinder:
      distance = reachBall(level(origin), level(direction), glm::length(level(start_)));
      break;
    case Surface::sphere: distance = reachBall(origin, direction, glm::length(start_)); break;
  }
  if (std::isfinite(distance) && distance >= 0) track(origin + direction * distance);
}

void Drag::track(const glm::dvec3& point) {
  angle_ +=
      std::remainder(std::atan2(point.x, point.z) - std::atan2(point_.x, point_.z), 2 * std::numbers::pi);
  point_ = point;
  hasMoved_ = true;
}

void Drag::report(Run& run, NodeId sensor) {
  if (!std::exchange(hasMoved_, false)) return;
  const Fields& fields = run.fields;
  run.emit(sensor, "trackPoint_changed", fromVector<Vec3f>(axes_ * point_));
  if (surface_ == Surface::plane) {
    const auto low = fields.get<Vec2f>(sensor, "minPosition");
    const auto high = fields.get<Vec2f>(sensor, "maxPosition");
    const glm::dvec3 offset = glm::conjugate(axes_) * toVector(fields.get<Vec3f>(sensor, "offset"));
    const glm::dvec3 free = point_ - start_ + offset;
    const auto translation = fromVector<Vec3f>(
        axes_ * glm::dvec3(limited(free.x, low.x, high.x), limited(free.y, low.y, high.y), offset.z));
    run.emit(sensor, "translation_changed", translation);
    nextOffset_ = Value::of(translation);
  } else if (surface_ == Surface::sphere) {
    const bool hasDirections = start_ != glm::dvec3(0) && point_ != glm::dvec3(0);
    const glm::dquat turn =
        hasDirections ? glm::dquat(glm::normalize(start_), glm::normalize(point_)) : glm::dquat(1, 0, 0, 0);
    const Rotation rotation = toRotation(turn * toQuaternion(fields.get<Rotation>(sensor, "offset")));
    run.emit(sensor, "rotation_changed", rotation);
    nextOffset_ = Value::of(rotation);
  } else {
    const auto angle = static_cast<float>(limited(angle_ + fields.get<float>(sensor, "offset"),
                                                  fields.get<float>(sensor, "minAngle"),
                                                  fields.get<float>(sensor, "maxAngle")));
    const auto axis = fromVector<Vec3f>(axes_ * glm::dvec3(0, 1, 0));
    run.emit(sensor, "rotation_changed", Rotation{axis.x, axis.y, axis.z, angle});
    nextOffset_ = Value::of(angle);
  }
}

void Drag::finish(Run& run, NodeId sensor) const {
  if (nextOffset_ && run.fields.get<bool>(sensor, "autoOffset"))
    run.emit(run.ref(sensor, "offset"), *nextOffset_);
}

}  // namespace x3flow
