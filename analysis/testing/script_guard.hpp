// Notices events that reach a Script which the test has not stubbed: a browser would have run it.
#pragma once

#include "analysis/testing/test_file.hpp"
#include "engine/run.hpp"

#include <unordered_set>

namespace x3flow {

class ScriptGuard {
 public:
  ScriptGuard(const TestBody& test, const SceneGraph& loaded)
      : loadedNodes_(loaded.nodes.size()),
        stubsAll_(test.stubsAll),
        stubs_(test.stubs.begin(), test.stubs.end()) {}

  /// After each step: a field of each Script that is reached for the first time.
  std::vector<FieldRef> reached(const Run& run);
  /// A test can only name what is there at the load.
  [[nodiscard]] std::string stubFor(const SceneGraph& graph, NodeId script) const;

 private:
  [[nodiscard]] bool isGuarded(const SceneGraph& graph, FieldRef field) const;

  std::size_t loadedNodes_;
  bool stubsAll_;
  std::unordered_set<NodeId> stubs_;
  std::shared_ptr<const Program> program_;
  /// Each with the slot that its source sends from.
  std::vector<std::pair<Slot, FieldRef>> inputs_;
};

}  // namespace x3flow
