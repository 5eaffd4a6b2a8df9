// What a World holds: its run, and what outlives a change of scene.
#pragma once

#include "engine/change_feed.hpp"
#include "engine/draft.hpp"
#include "engine/host_queue.hpp"
#include "engine/senses.hpp"

namespace x3flow {

struct SpareSnapshot;

struct WorldState {
  struct Handle {
    FieldRef ref;
    /// Tells whether the field is the same in another scene.
    std::size_t signature = 0;
    /// Null after a restore to a time before its node was there.
    const FieldInfo* info = nullptr;
    Tap tap;
    std::uint64_t tapRevision = 0;
    const Inlet* inlet = nullptr;
    /// The first frame that has no event for it yet.
    std::uint64_t freeFrame = 0;
    /// When that was set.
    std::uint64_t restores = 0;
    bool isWatched = false;
  };

  WorldState(Scene scene, const WorldOptions& chosen);
  static WorldState& of(World& world) { return *world.state_; }

  /// With the edits that have not been compiled yet.
  [[nodiscard]] const SceneGraph& graph() const { return draft ? draft->graph() : run->graph(); }
  AnyField handleOf(FieldRef ref);
  std::vector<AnyField> handlesOf(const std::vector<FieldRef>& refs);
  /// These throw Error.
  Handle& operator[](AnyField field);
  Handle& readable(AnyField field);
  /// Also for the input of a node without behaviour, such as a Script's.
  void watch(AnyField field);
  void refuseWithinStep() const;

  /// For a handle that may be forged; null if it is not this world's.
  [[nodiscard]] const detail::Shortcuts::Entry* findShortcut(AnyField field) const {
    return field.world_ == shortcuts.id && field.index_ < shortcuts.entries.size()
               ? &shortcuts.entries[field.index_]
               : nullptr;
  }
  /// A shortcut that is about to be filled in.
  detail::Shortcuts::Entry& shortcut(std::uint32_t handle);
  void dropShortcuts();

  void queueOutbox();
  /// Loads what Inlines have asked for, which step() would otherwise do. Says whether the scene has changed.
  bool carryOutReloads();
  void step(double time);
  Draft& edit();
  /// The run, with any edits compiled.
  Run& settled() {
    if (draft) recompile({});
    return *run;
  }
  void recompile(List<Reload> wishes);
  void switchTo(std::unique_ptr<Run> next);

  detail::Shortcuts shortcuts;
  std::vector<std::uint32_t> filledShortcuts;

  /// Before anything changed it.
  Scene loaded;
  WorldOptions options;
  std::unique_ptr<Run> run;
  /// Until the next step, the host may hold views into these.
  std::vector<std::unique_ptr<Run>> retired;
  std::vector<Value> lent;
  std::unique_ptr<Draft> draft;
  std::unique_ptr<Senses> senses;
  HostQueue queue;
  std::vector<Handle> handles;
  std::unordered_map<std::uint64_t, std::uint32_t> handleByField;
  std::vector<AnyField> watched;
  /// Inlines of added scenes that were told to change.
  std::set<NodeId> fixedInlines;
  bool isStepping = false;
  Value scratch;

  std::shared_ptr<SpareSnapshot> spare;
  std::uint64_t restores = 0;
  /// Counts restores and changes of scene, after which stamps cannot be compared with earlier ones.
  std::uint64_t era = 1;
  ChangeFeed feed;
  std::vector<Change> changes;
  /// By the feed's numbers.
  std::vector<AnyField> feedHandles;
};

}  // namespace x3flow
