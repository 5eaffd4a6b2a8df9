// What a user does, for World::act. Sensors turn it into events. Coordinates are the world's unless stated.
#pragma once

#include <x3flow/types.hpp>

#include <variant>

namespace x3flow {

/// Where the user looks from, along the -Z axis. Until it is given, and again when the scene binds another
/// Viewpoint, the viewer is at the bound Viewpoint.
struct Viewer {
  Vec3f position{0, 0, 10};
  Rotation orientation;
  /// In radians, across the narrower side. Without one, the bound Viewpoint's.
  std::optional<float> fieldOfView;
  /// Width over height.
  float aspect = 4.0F / 3;

  bool operator==(const Viewer&) const = default;
};

struct Ray {
  Vec3f origin;
  Vec3f direction{0, 0, -1};
};

/// The nearest geometry along a ray, as the host has found it.
struct Hit {
  /// The Shape. If that is USEd in several places, the nearest ancestor that is not.
  NodeId node = NodeId::null;
  Vec3f point;
  Vec3f normal{0, 0, 1};
  Vec2f texCoord;
};

/// The pointer has moved. The lowest enabled sensors above the hit respond.
struct Pointer {
  Ray ray;
  std::optional<Hit> hit;
};

/// The pointer's button. Of two changes in one frame, the second waits for the next.
struct Button {
  bool isDown = false;
};

/// Works one pointing sensor without a ray, as if it had a pointer of its own.
struct Touch {
  enum class Action : std::uint8_t { hover, press, move, release, leave };

  NodeId sensor = NodeId::null;
  Action action = Action::hover;
  /// In the sensor's coordinates.
  std::optional<Vec3f> point;
};

/// Of two keys in one frame, the second waits for the next.
struct Key {
  /// One character, or Space, Enter, Backspace, Tab, Escape, Shift, Control, Alt, F1 to F12, Home, End,
  /// PageUp, PageDown, Up, Down, Left or Right.
  std::string name;
  bool isDown = true;
};

using Gesture = std::variant<Viewer, Pointer, Button, Touch, Key>;

}  // namespace x3flow
