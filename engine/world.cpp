#include <x3flow/world.hpp>

#include "engine/field_names.hpp"
#include "engine/host_queue.hpp"
#include "engine/migration.hpp"
#include "engine/watches.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow {

namespace {

/// The part of a world that is made anew when an Inline changes its scene.
struct Run {
  Run(Scene played, const WorldOptions& options)
      : scene(std::move(played)),
        cascade(*scene.program(), options.origin),
        derivers(fields, options.threads) {}

  Scene scene;
  Cascade cascade;
  Fields fields{cascade};
  Derivers derivers;
  Watches watches{cascade, fields, derivers};
};

}  // namespace

struct Snapshot::State {
  Scene loaded;
  Scene scene;
  CascadeState cascade;
  Fields::PrivateSpots privateSpots;
  HostQueue queue;
};

struct World::Impl {
  struct Handle {
    FieldRef ref;
    const NodeType* nodeType = nullptr;
    /// Null after a restore to a time before its node was loaded.
    const FieldInfo* info = nullptr;
    Tap tap;
    std::uint64_t tapRevision = 0;
    std::optional<Inlet> inlet;
    /// The first frame that has no event for it yet.
    std::uint64_t freeFrame = 0;
    bool isWatched = false;
  };

  Impl(Scene scene, const WorldOptions& chosen)
      : loaded(std::move(scene)), options(chosen), run(std::make_unique<Run>(loaded, options)) {}

  [[nodiscard]] const SceneGraph& graph() const { return run->cascade.program().graph; }

  AnyField handleOf(FieldRef ref) {
    AnyField field;
    field.world_ = this;
    std::uint32_t& index = handleByField.try_emplace(ref.key(), none).first->second;
    if (index == none || handles[index].info == nullptr) {
      index = static_cast<std::uint32_t>(handles.size());
      handles.push_back({ref, &graph().typeOf(ref.node), &graph().info(ref), {}, 0, {}});
    }
    field.index_ = index;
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
    if (handles[field.index_].info == nullptr) throw Error("this field's node has not been loaded yet");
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
    const Inlet& inlet = known ? *known : known.emplace(run->fields.inlet(event.field));
    run->fields.deliver(inlet, std::move(event.value));
    for (const Inlet::Receiver& receiver : inlet.receivers) {
      if (!receiver.address) run->watches.noteWritten(receiver.field);
    }
  }

  void switchTo(std::unique_ptr<Run> next) {
    run = std::move(next);
    for (Handle& handle : handles) {
      const bool exists = indexOf(handle.ref.node) < graph().nodes.size() &&
                          &graph().typeOf(handle.ref.node) == handle.nodeType &&
                          handle.ref.field < graph().typeOf(handle.ref.node).fields.size();
      handle.info = exists ? &graph().info(handle.ref) : nullptr;
      handle.tapRevision = 0;
      handle.inlet.reset();
    }
    for (const AnyField field : watched) {
      if (handles[field.index_].info != nullptr) run->watches.add(field, handles[field.index_].ref);
    }
  }

  void reload() {
    const std::vector<Reload>& wishes = run->cascade.state().reloads;
    auto next = std::make_unique<Run>(
        Scene(std::make_shared<const Program>(graph().reloader->reload(graph(), wishes))), options);
    migrate(run->cascade, run->fields, next->cascade, next->fields);
    switchTo(std::move(next));
    run->watches.resume();
  }

  /// Before any Inline changed.
  Scene loaded;
  WorldOptions options;
  std::unique_ptr<Run> run;
  HostQueue queue;
  std::vector<Handle> handles;
  std::unordered_map<std::uint64_t, std::uint32_t> handleByField;
  std::vector<AnyField> watched;
};

World::World(Scene scene, const WorldOptions& options) {
  if (!std::isfinite(options.origin.value_or(0))) throw Error("the origin must be a finite time");
  impl_ = std::make_unique<Impl>(std::move(scene), options);
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const Scene& World::scene() const { return impl_->run->scene; }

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
  const std::uint64_t nextFrame = impl_->run->cascade.state().frames;
  const std::uint64_t frame = std::max(nextFrame, handle.freeFrame);
  impl_->queue.push(nextFrame, frame, handle.ref, field.index_, std::move(value));
  handle.freeFrame = frame + 1;
}

void World::step(double time) {
  Impl& world = *impl_;
  if (!std::isfinite(time)) throw Error("a step's time must be finite");
  const std::uint64_t frame = world.run->cascade.state().frames;
  if (frame > 0 && time <= this->time())
    throw Error(fmt::format("time must increase, but {} follows {}", time, this->time()));
  if (!world.run->cascade.state().reloads.empty()) world.reload();

  Run& run = *world.run;
  const Stamp lastStamp = run.fields.stamp();
  run.watches.beginFrame();
  run.cascade.begin(time);
  if (run.fields.stamp() < lastStamp) {  // the stamps were renumbered
    run.fields.invalidate();
    run.derivers.clear();
  }
  world.queue.deliver(frame, [&](HostQueue::Entry& event) { world.deliver(event); });
  run.cascade.run();
  run.watches.endFrame();
}

double World::time() const { return impl_->run->cascade.state().now; }

Value World::value(AnyField field) {
  Impl::Handle& handle = impl_->readable(field);
  if (handle.info->derivation != nullptr) return impl_->run->derivers.value(handle.ref);
  if (handle.tapRevision != impl_->run->fields.revision()) {
    handle.tap = impl_->run->fields.tap(handle.ref);
    handle.tapRevision = impl_->run->fields.revision();
  }
  return impl_->run->fields.read(handle.tap);
}

void World::watch(AnyField field) {
  Impl::Handle& handle = impl_->readable(field);
  if (std::exchange(handle.isWatched, true)) return;
  impl_->watched.push_back(field);
  impl_->run->watches.add(field, handle.ref);
}

List<Event> World::events() const { return impl_->run->watches.events(); }

std::size_t World::routedEventCount() const {
  const std::vector<std::uint32_t>& counts = impl_->run->cascade.program().routeCounts;
  std::size_t total = 0;
  for (const Cascade::Firing firing : impl_->run->cascade.firings()) {
    forEachLane(firing.lanes, [&](std::uint32_t lane) { total += counts[firing.block * blockLanes + lane]; });
  }
  return total;
}

void World::deform() { impl_->run->derivers.deform(); }

std::vector<Diagnostic> World::warnings() const {
  const SceneGraph& graph = impl_->graph();
  std::vector<Diagnostic> warnings;
  if (&graph != &impl_->loaded.program()->graph) {
    std::set<std::string> atLoad;
    for (const Diagnostic& warning : impl_->loaded.warnings()) atLoad.insert(toString(warning));
    std::copy_if(graph.sources.warnings().begin(), graph.sources.warnings().end(),
                 std::back_inserter(warnings),
                 [&](const Diagnostic& warning) { return !atLoad.contains(toString(warning)); });
  }
  for (const FieldRef field : impl_->run->cascade.overflows()) {
    warnings.push_back({Problem::illegalValue, graph.sources.locate(graph[field.node].place),
                        graph.pathOf(field) + " overflowed; events that were not finite were dropped"});
  }
  return warnings;
}

Snapshot World::snapshot() const {
  Snapshot snapshot;
  snapshot.state_ = std::make_shared<const Snapshot::State>(
      Snapshot::State{impl_->loaded, impl_->run->scene, impl_->run->cascade.state(),
                      impl_->run->fields.privateSpots(), impl_->queue});
  return snapshot;
}

void World::restore(const Snapshot& snapshot) {
  Impl& world = *impl_;
  if (!snapshot.state_ || snapshot.state_->loaded.program() != world.loaded.program()) {
    throw Error("this is no snapshot of a world of this scene");
  }
  if (snapshot.state_->scene.program() != scene().program()) {
    world.switchTo(std::make_unique<Run>(snapshot.state_->scene, world.options));
  }
  world.run->cascade.state() = snapshot.state_->cascade;
  world.run->fields.restore(snapshot.state_->privateSpots);
  world.run->derivers.clear();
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
  world.run->watches.resume();
}

}  // namespace x3flow
