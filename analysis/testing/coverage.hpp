// Which ROUTEs have carried an event, over any number of runs on any threads.
#pragma once

#include "engine/run.hpp"

#include <x3flow/testing.hpp>

namespace x3flow {

class Coverage {
 public:
  /// At the end of a run, and before its scene changes.
  void add(const Run& run);
  void fill(TestReport& report) const;

 private:
  std::mutex mutex_;
  /// By the file's canonical path and the ROUTE's offset there; nothing once it has fired.
  std::map<std::string, std::map<std::uint32_t, std::optional<UnfiredRoute>>> routes_;
};

}  // namespace x3flow
