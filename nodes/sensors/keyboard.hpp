// KeySensor and StringSensor (21).
#pragma once

#include "engine/run.hpp"
#include "nodes/sensors/kinds.hpp"

namespace x3flow {

/// A snapshot keeps all of it.
class Keyboard {
 public:
  static void check(const Key& key);
  void apply(Run& run, const Sensors& sensors, const Key& key);
  /// Enabling one key sensor disables the others (21.2).
  static void giveFocus(Run& run, const Sensors& sensors);

  /// For each StringSensor that is active.
  std::map<NodeId, std::string> texts;

 private:
  void type(Run& run, NodeId sensor, std::string_view character);
};

}  // namespace x3flow
