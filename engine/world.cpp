#include "engine/field_names.hpp"
#include "engine/world_state.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow {

struct Snapshot::State {
  Scene loaded;
  Scene scene;
  CascadeState cascade;
  Fields::PrivateSpots privateSpots;
  HostQueue queue;
  std::shared_ptr<const void> senses;
};

World::World(Scene scene, const WorldOptions& options) {
  if (!std::isfinite(options.origin.value_or(0))) throw Error("the origin must be a finite time");
  state_ = std::make_unique<WorldState>(std::move(scene), options);
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const Scene& World::scene() const { return state_->run->scene; }

AnyField World::field(std::string_view name) { return state_->handleOf(findField(state_->graph(), name)); }

std::vector<AnyField> World::fields(std::string_view pattern) {
  return state_->handlesOf(matchFields(state_->graph(), pattern));
}

std::vector<AnyField> World::routedFields() {
  return state_->handlesOf(x3flow::routedFields(state_->graph()));
}

std::string World::name(AnyField field) const { return state_->graph().pathOf((*state_)[field].ref); }
FieldType World::type(AnyField field) const { return (*state_)[field].info->type; }
Access World::access(AnyField field) const { return (*state_)[field].info->access; }

void World::requireType(AnyField field, FieldType wanted) const {
  if (representationOf(type(field)) != wanted) {
    throw Error(fmt::format("{} is {}, not {}", name(field), nameOf(type(field)), nameOf(wanted)));
  }
}

void World::checkEvent(AnyField field, const Value& value) const {
  const FieldInfo& info = *(*state_)[field].info;
  if (info.derivation != nullptr)
    throw Error(name(field) + " is derived from other fields, so it takes no events");
  if (info.access == Access::initializeOnly)
    throw Error(name(field) + " is initializeOnly, so it takes no events");
  if (value.type() != info.type) {
    throw Error(fmt::format("{} is {}, not {}", name(field), nameOf(info.type), nameOf(value.type())));
  }
  if (!value.isFinite()) throw Error(name(field) + " cannot take NaN or infinity");
  if (scalarOf(info.type) != Scalar::Node) return;
  for (const NodeId node : value.view<NodeId>()) {
    if (indexOf(node) >= state_->graph().nodes.size() && (node != NodeId::null || isMultiple(info.type))) {
      throw Error(name(field) + " was sent something that is no node of the scene");
    }
  }
}

void World::send(AnyField field, Value value) {
  checkEvent(field, value);
  WorldState::Handle& handle = (*state_)[field];
  const std::uint64_t nextFrame = state_->run->cascade.state().frames;
  const std::uint64_t frame = std::max(nextFrame, handle.freeFrame);
  state_->queue.push(nextFrame, frame, handle.ref, field.index(), std::move(value));
  handle.freeFrame = frame + 1;
}

void World::step(double time) {
  if (!std::isfinite(time)) throw Error("a step's time must be finite");
  if (state_->run->cascade.state().frames > 0 && time <= this->time())
    throw Error(fmt::format("time must increase, but {} follows {}", time, this->time()));
  state_->step(time);
}

void World::checkGesture(const Gesture& gesture) const { state_->senses->check(state_->graph(), gesture); }

void World::act(const Gesture& gesture) {
  checkGesture(gesture);
  state_->senses->take(gesture);
}

Viewer World::viewer() { return state_->senses->viewer(*state_->run); }

double World::time() const { return state_->run->cascade.state().now; }

Value World::value(AnyField field) {
  WorldState::Handle& handle = state_->readable(field);
  if (handle.info->derivation != nullptr) return state_->run->derivers.value(handle.ref);
  if (handle.tapRevision != state_->run->fields.revision()) {
    handle.tap = state_->run->fields.tap(handle.ref);
    handle.tapRevision = state_->run->fields.revision();
  }
  return state_->run->fields.read(handle.tap);
}

void World::watch(AnyField field) {
  WorldState::Handle& handle = state_->readable(field);
  if (std::exchange(handle.isWatched, true)) return;
  state_->watched.push_back(field);
  state_->run->watches.add(field, handle.ref);
}

List<Event> World::events() const { return state_->run->watches.events(); }

std::size_t World::routedEventCount() const {
  const std::vector<std::uint32_t>& counts = state_->run->cascade.program().routeCounts;
  std::size_t total = 0;
  for (const Cascade::Firing firing : state_->run->cascade.firings()) {
    forEachLane(firing.lanes, [&](std::uint32_t lane) { total += counts[firing.block * blockLanes + lane]; });
  }
  return total;
}

void World::deform() { state_->run->derivers.deform(); }

std::vector<Diagnostic> World::warnings() const {
  const SceneGraph& graph = state_->graph();
  std::vector<Diagnostic> warnings;
  if (&graph != &state_->loaded.program()->graph) {
    std::set<std::string> atLoad;
    for (const Diagnostic& warning : state_->loaded.warnings()) atLoad.insert(toString(warning));
    std::copy_if(graph.sources.warnings().begin(), graph.sources.warnings().end(),
                 std::back_inserter(warnings),
                 [&](const Diagnostic& warning) { return !atLoad.contains(toString(warning)); });
  }
  for (const FieldRef field : state_->run->cascade.overflows()) {
    warnings.push_back({Problem::overflow, graph.sources.locate(graph[field.node].place),
                        graph.pathOf(field) + " overflowed; events that were not finite were dropped"});
  }
  return warnings;
}

Snapshot World::snapshot() const {
  Snapshot snapshot;
  snapshot.state_ = std::make_shared<const Snapshot::State>(
      Snapshot::State{state_->loaded, state_->run->scene, state_->run->cascade.state(),
                      state_->run->fields.privateSpots(), state_->queue, state_->senses->save()});
  return snapshot;
}

void World::restore(const Snapshot& snapshot) {
  WorldState& world = *state_;
  if (!snapshot.state_ || snapshot.state_->loaded.program() != world.loaded.program()) {
    throw Error("this is no snapshot of a world of this scene");
  }
  if (snapshot.state_->scene.program() != scene().program()) {
    world.switchTo(std::make_unique<Run>(snapshot.state_->scene, world.options));
  }
  world.run->cascade.state() = snapshot.state_->cascade;
  world.run->fields.restore(snapshot.state_->privateSpots);
  world.senses->restore(snapshot.state_->senses);
  for (WorldState::Handle& handle : world.handles) {
    handle.inlet = nullptr;
    handle.freeFrame = 0;
  }
  world.queue = snapshot.state_->queue;
  world.queue.forEach([&](HostQueue::Entry& event) {
    event.handle = world.handleOf(event.field).index();
    std::uint64_t& freeFrame = world.handles[event.handle].freeFrame;
    freeFrame = std::max(freeFrame, event.frame + 1);
  });
  world.run->forgetFrame();
}

}  // namespace x3flow
