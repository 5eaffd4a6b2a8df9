#include "engine/world_state.hpp"

namespace x3flow {

struct Snapshot::State {
  Scene loaded;
  Scene scene;
  CascadeState cascade;
  std::shared_ptr<Fields::PrivateSpots> privateSpots;
  HostQueue queue;
  std::shared_ptr<void> senses;
};

Snapshot World::snapshot() const {
  Snapshot fresh;
  snapshot(fresh);
  return fresh;
}

void World::snapshot(Snapshot& reused) const {
  WorldState& world = *state_;
  world.refuseWithinStep();
  const Run& run = world.settled();
  world.queueOutbox();
  std::shared_ptr<Snapshot::State>& saved = reused.state_;
  if (saved.use_count() == 1 && saved->scene.program() == run.scene.program() &&
      saved->loaded.program() == world.loaded.program()) {
    saved->cascade = run.cascade.state();
  } else {
    saved = std::make_shared<Snapshot::State>(Snapshot::State{world.loaded, run.scene, run.cascade.state()});
  }
  saved->privateSpots = run.fields.privateSpots();
  saved->queue = world.queue;
  world.senses->save(saved->senses);
}

void World::restore(const Snapshot& snapshot) {
  WorldState& world = *state_;
  world.refuseWithinStep();
  if (!snapshot.state_ || snapshot.state_->loaded.program() != world.loaded.program()) {
    throw Error("this is no snapshot of a world of this scene");
  }
  const Snapshot::State& saved = *snapshot.state_;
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
