#pragma once

#include <string>
#include <vector>
#include <x3flow/diagnostic.hpp>

namespace x3flow {

/// A scene in another format.
struct Exported {
  std::string bytes;
  /// Whatever that format had no place for.
  std::vector<Diagnostic> leftOut;
};

}  // namespace x3flow
