// What a World holds: its run, and what outlives a change of scene.
#pragma once

#include "engine/host_queue.hpp"
#include "engine/run.hpp"
#include "engine/senses.hpp"

namespace x3flow {

struct WorldState {
  struct Handle {
    FieldRef ref;
    const NodeType* nodeType = nullptr;
    /// Null after a restore to a time before its node was loaded.
    const FieldInfo* info = nullptr;
    Tap tap;
    std::uint64_t tapRevision = 0;
    const Inlet* inlet = nullptr;
    /// The first frame that has no event for it yet.
    std::uint64_t freeFrame = 0;
    bool isWatched = false;
  };

  WorldState(Scene scene, const WorldOptions& chosen);
  static WorldState& of(World& world) { return *world.state_; }

  [[nodiscard]] const SceneGraph& graph() const { return run->graph(); }
  AnyField handleOf(FieldRef ref);
  std::vector<AnyField> handlesOf(const std::vector<FieldRef>& refs);
  /// These throw Error.
  Handle& operator[](AnyField field);
  Handle& readable(AnyField field);

  void step(double time);
  void switchTo(std::unique_ptr<Run> next);
  void reload();

  /// Before anything changed it.
  Scene loaded;
  WorldOptions options;
  std::unique_ptr<Run> run;
  std::unique_ptr<Senses> senses;
  HostQueue queue;
  std::vector<Handle> handles;
  std::unordered_map<std::uint64_t, std::uint32_t> handleByField;
  std::vector<AnyField> watched;
};

}  // namespace x3flow
