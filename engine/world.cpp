#include <x3flow/world.hpp>

#include "engine/field_names.hpp"
#include "engine/host_queue.hpp"
#include "engine/watches.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow {

struct Snapshot::State {
  Scene scene;
  CascadeState cascade;
  Fields::PrivateSpots privateSpots;
  HostQueue queue;
};

struct World::Impl {
  struct Handle {
    FieldRef ref;
    const FieldInfo* info = nullptr;
    Tap tap;
    std::uint64_t tapRevision = 0;
    std::optional<Inlet> inlet;
    /// The first frame that has no event for it yet.
    std::uint64_t freeFrame = 0;
  };

  Impl(Scene loaded, const WorldOptions& options)
      : scene(std::move(loaded)),
        cascade(*scene.program(), options.origin),
        derivers(fields, options.threads) {}

  [[nodiscard]] const SceneGraph& graph() const { return cascade.program().graph; }

  AnyField handleOf(FieldRef ref) {
    const auto [entry, isNew] = handleByField.try_emplace(ref.key(), handles.size());
    if (isNew) handles.push_back({ref, &graph().info(ref), {}, 0, {}, 0});
    AnyField field;
    field.world_ = this;
    field.index_ = entry->second;
    return field;
  }

  std::vector<AnyField> handlesOf(const std::vector<FieldRef>& refs) {
    std::vector<AnyField> found;
    found.reserve(refs.size());
    for (const FieldRef ref : refs) found.push_back(handleOf(ref));
    return found;
  }

  Handle& operator[](AnyField field) {
    if (field.world_ != this || field.index_ >= handles.size()) throw Error("this is no field of this world");
    return handles[field.index_];
  }

  Handle& readable(AnyField field) {
    Handle& handle = (*this)[field];
    if (handle.info->access == Access::inputOnly) {
      throw Error(graph().pathOf(handle.ref) + " is inputOnly, so it cannot be read");
    }
    return handle;
  }

  void deliver(HostQueue::Entry& event) {
    std::optional<Inlet>& known = handles[event.handle].inlet;
    const Inlet& inlet = known ? *known : known.emplace(fields.inlet(event.field));
    fields.deliver(inlet, std::move(event.value));
    for (const Inlet::Receiver& receiver : inlet.receivers) {
      if (!receiver.address) watches.noteWritten(receiver.field);
    }
  }

  Scene scene;
  Cascade cascade;
  Fields fields{cascade};
  Derivers derivers;
  Watches watches{cascade, fields, derivers};
  HostQueue queue;
  std::vector<Handle> handles;
  std::unordered_map<std::uint64_t, std::uint32_t> handleByField;
};

World::World(Scene scene, const WorldOptions& options) {
  if (!std::isfinite(options.origin.value_or(0))) throw Error("the origin must be a finite time");
  impl_ = std::make_unique<Impl>(std::move(scene), options);
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const Scene& World::scene() const { return impl_->scene; }

AnyField World::field(std::string_view name) { return impl_->handleOf(findField(impl_->graph(), name)); }

std::vector<AnyField> World::fields(std::string_view pattern) {
  return impl_->handlesOf(matchFields(impl_->graph(), pattern));
}

std::vector<AnyField> World::routedFields() { return impl_->handlesOf(x3flow::routedFields(impl_->graph())); }

std::string World::name(AnyField field) const { return impl_->graph().pathOf((*impl_)[field].ref); }
FieldType World::type(AnyField field) const { return (*impl_)[field].info->type; }
Access World::access(AnyField field) const { return (*impl_)[field].info->access; }

void World::requireType(AnyField field, FieldType wanted) const {
  if (representationOf(type(field)) != wanted) {
    throw Error(fmt::format("{} is {}, not {}", name(field), nameOf(type(field)), nameOf(wanted)));
  }
}

void World::checkEvent(AnyField field, const Value& value) const {
  const FieldInfo& info = *(*impl_)[field].info;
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
    if (indexOf(node) >= impl_->graph().nodes.size() && (node != NodeId::null || isMultiple(info.type))) {
      throw Error(name(field) + " was sent something that is no node of the scene");
    }
  }
}

void World::send(AnyField field, Value value) {
  checkEvent(field, value);
  Impl::Handle& handle = (*impl_)[field];
  const std::uint64_t nextFrame = impl_->cascade.state().frames;
  const std::uint64_t frame = std::max(nextFrame, handle.freeFrame);
  impl_->queue.push(nextFrame, frame, handle.ref, field.index_, std::move(value));
  handle.freeFrame = frame + 1;
}

void World::step(double time) {
  Impl& world = *impl_;
  const CascadeState& state = world.cascade.state();
  if (!std::isfinite(time)) throw Error("a step's time must be finite");
  if (state.frames > 0 && time <= state.now) {
    throw Error(fmt::format("time must increase, but {} follows {}", time, state.now));
  }
  const std::uint64_t frame = state.frames;
  const Stamp lastStamp = state.stamp;
  world.watches.beginFrame();
  world.cascade.begin(time);
  if (state.stamp < lastStamp) {  // the stamps were renumbered
    world.fields.invalidate();
    world.derivers.clear();
  }
  world.queue.deliver(frame, [&](HostQueue::Entry& event) { world.deliver(event); });
  world.cascade.run();
  world.watches.endFrame();
}

double World::time() const { return impl_->cascade.state().now; }

Value World::value(AnyField field) {
  Impl::Handle& handle = impl_->readable(field);
  if (handle.info->derivation != nullptr) return impl_->derivers.value(handle.ref);
  if (handle.tapRevision != impl_->fields.revision()) {
    handle.tap = impl_->fields.tap(handle.ref);
    handle.tapRevision = impl_->fields.revision();
  }
  return impl_->fields.read(handle.tap);
}

void World::watch(AnyField field) { impl_->watches.add(field, impl_->readable(field).ref); }

List<Event> World::events() const { return impl_->watches.events(); }

std::size_t World::routedEventCount() const {
  const std::vector<std::uint32_t>& counts = impl_->cascade.program().routeCounts;
  std::size_t total = 0;
  for (const Cascade::Firing firing : impl_->cascade.firings()) {
    forEachLane(firing.lanes, [&](std::uint32_t lane) { total += counts[firing.block * blockLanes + lane]; });
  }
  return total;
}

void World::deform() { impl_->derivers.deform(); }

std::vector<Diagnostic> World::warnings() const {
  const SceneGraph& graph = impl_->graph();
  std::vector<Diagnostic> warnings;
  for (const FieldRef field : impl_->cascade.overflows()) {
    warnings.push_back({Problem::illegalValue, graph.sources.locate(graph[field.node].place),
                        graph.pathOf(field) + " overflowed; events that were not finite were dropped"});
  }
  return warnings;
}

Snapshot World::snapshot() const {
  Snapshot snapshot;
  snapshot.state_ = std::make_shared<const Snapshot::State>(
      Snapshot::State{impl_->scene, impl_->cascade.state(), impl_->fields.privateSpots(), impl_->queue});
  return snapshot;
}

void World::restore(const Snapshot& snapshot) {
  Impl& world = *impl_;
  if (!snapshot.state_ || snapshot.state_->scene.program() != world.scene.program()) {
    throw Error("this is no snapshot of a world of this scene");
  }
  world.cascade.state() = snapshot.state_->cascade;
  world.fields.restore(snapshot.state_->privateSpots);
  world.derivers.clear();
  for (Impl::Handle& handle : world.handles) {
    handle.inlet.reset();
    handle.freeFrame = 0;
  }
  world.queue = snapshot.state_->queue;
  world.queue.forEach([&](HostQueue::Entry& event) {
    event.handle = world.handleOf(event.field).index_;
    std::uint64_t& freeFrame = world.handles[event.handle].freeFrame;
    freeFrame = std::max(freeFrame, event.frame + 1);
  });
  world.watches.resume();
}

}  // namespace x3flow
