// What can be found wrong with a scene without running it.
#pragma once

#include <x3flow/scene.hpp>

namespace x3flow {

struct Finding {
  Problem problem = Problem::error;
  /// Otherwise it is a note: worth knowing, and often meant.
  bool isFault = false;
  Location location;
  std::string message;
  std::string fix;
};

struct CheckOptions {
  /// As WorldOptions::origin: with one, times written in the file can start a timer.
  std::optional<double> origin;
};

/// The scene's warnings and more: faults first, then in the order of the files. What a PROTO repeats is found
/// once.
std::vector<Finding> check(const Scene& scene, const CheckOptions& options = {});

/// `file:line:column: warning|note: message [kind]`, and the fix on a line of its own.
std::string toString(const Finding& finding);
/// One line of JSON.
std::string toJson(const Finding& finding);

}  // namespace x3flow
