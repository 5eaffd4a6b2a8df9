#include "engine/world_state.hpp"

namespace x3flow {

struct SnapshotState {
  Scene loaded;
  Scene scene;
  CascadeState cascade;
  std::shared_ptr<Fields::PrivateSpots> privateSpots;
  HostQueue queue;
  std::shared_ptr<void> senses;
};

/// The last snapshot that was dropped, on whatever thread. Filling it again costs a fraction of making one.
struct SpareSnapshot {
  std::unique_ptr<SnapshotState> exchange(std::unique_ptr<SnapshotState> other) {
    const std::scoped_lock lock(mutex);
    return std::exchange(state, std::move(other));
  }

  std::mutex mutex;
  std::unique_ptr<SnapshotState> state;
};

Snapshot World::snapshot() const {
  WorldState& world = *state_;
  world.refuseWithinStep();
  Run& run = world.settled();
  world.queueOutbox();
  if (!world.spare) world.spare = std::make_shared<SpareSnapshot>();
  std::unique_ptr<SnapshotState> saved = world.spare->exchange(nullptr);
  if (saved && saved->scene.program() == run.scene.program()) {
    saved->cascade = run.cascade.state();
  } else {
    saved = std::make_unique<SnapshotState>(SnapshotState{world.loaded, run.scene, run.cascade.state()});
  }
  saved->privateSpots = run.fields.sharePrivateSpots();
  saved->queue = world.queue;
  world.senses->save(saved->senses);
  Snapshot snapshot;
  snapshot.state_.reset(saved.release(), [spare = std::weak_ptr(world.spare)](SnapshotState* dropped) {
    std::unique_ptr<SnapshotState> owned(dropped);
    if (const auto keeper = spare.lock()) keeper->exchange(std::move(owned));
  });
  return snapshot;
}

void World::restore(const Snapshot& snapshot) {
  WorldState& world = *state_;
  world.refuseWithinStep();
  if (!snapshot.state_ || snapshot.state_->loaded.program() != world.loaded.program()) {
    throw Error("this is no snapshot of a world of this scene");
  }
  const SnapshotState& saved = *snapshot.state_;
  if (std::exchange(world.draft, nullptr) || saved.scene.program() != world.run->scene.program()) {
    world.switchTo(std::make_unique<Run>(saved.scene, world.options));
  }
  if (!world.run->fields.restore(saved.cascade, saved.privateSpots)) {
    for (WorldState::Handle& handle : world.handles) handle.inlet = nullptr;
  }
  world.retired.clear();
  world.dropShortcuts();
  ++world.era;
  ++world.restores;
  world.senses->restore(saved.senses.get());
  world.shortcuts.outbox.clear();
  world.queue = saved.queue;
  world.queue.forEach([&](HostQueue::Entry& event) {
    event.handle = world.handleOf(event.field).index();
    WorldState::Handle& handle = world.handles[event.handle];
    const bool isFirst = std::exchange(handle.restores, world.restores) != world.restores;
    handle.freeFrame = std::max(isFirst ? 0 : handle.freeFrame, event.frame + 1);
  });
  world.run->forgetFrame();
}

}  // namespace x3flow
