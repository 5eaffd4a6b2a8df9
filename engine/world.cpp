// World: fields, events and steps. world_graph.cpp and world_snapshots.cpp have the rest.
#include "engine/field_names.hpp"
#include "engine/world_state.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow {

World::World(Scene scene, const WorldOptions& options) {
  if (!std::isfinite(options.origin.value_or(0))) throw Error("the origin must be a finite time");
  state_ = std::make_unique<WorldState>(std::move(scene), options);
  shortcuts_ = &state_->shortcuts;
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

AnyField World::field(std::string_view name) { return state_->handleOf(findField(state_->graph(), name)); }

AnyField World::field(NodeId node, std::string_view name) {
  state_->graph().require(node);
  return state_->handleOf(findField(state_->graph(), node, name));
}

std::vector<AnyField> World::fields(NodeId node) {
  state_->graph().require(node);
  std::vector<AnyField> all(state_->graph().typeOf(node).fields.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = state_->handleOf({node, static_cast<FieldIndex>(i)});
  return all;
}

std::vector<AnyField> World::fields(std::string_view pattern) {
  return state_->handlesOf(matchFields(state_->graph(), pattern));
}

std::vector<AnyField> World::routedFields() {
  return state_->handlesOf(x3flow::routedFields(state_->graph()));
}

std::string World::name(AnyField field) const { return state_->graph().pathOf((*state_)[field].ref); }
const std::string& World::fieldName(AnyField field) const { return (*state_)[field].info->name; }
NodeId World::node(AnyField field) const { return (*state_)[field].ref.node; }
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
  state_->graph().requireFit(info, value, [&] { return name(field); });
}

void World::send(AnyField field, Value value) {
  checkEvent(field, value);
  if (scalarOf(value.type()) != Scalar::Node) state_->shortcut(field.index()).takesEvents = true;
  shortcuts_->outbox.emplace_back(field.index(), std::move(value));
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

Viewer World::viewer() {
  Run& run = state_->settled();
  const std::uint64_t revision = run.fields.revision();
  const Viewer viewer = state_->senses->viewer(run);
  if (run.fields.revision() != revision) state_->dropShortcuts();
  return viewer;
}

double World::time() const { return state_->run->cascade.state().now; }

const Value& World::peek(AnyField field) {
  WorldState& world = *state_;
  WorldState::Handle& handle = world.readable(field);
  const FieldType type = handle.info->type;
  if (handle.info->derivation != nullptr) {
    if (world.isStepping)
      throw Error(name(field) + " is derived from a whole frame, so a node cannot read it within one");
    return world.settled().derivers.value(handle.ref);
  }
  // An edit changes no other value, so these need no compiling.
  if (world.draft && scalarOf(type) == Scalar::Node) world.settled();
  if (indexOf(handle.ref.node) >= world.run->graph().nodes.size())
    return world.lent.emplace_back(world.graph().authored(handle.ref));

  const Fields& fields = world.run->fields;
  if (handle.tapRevision != fields.revision()) {
    handle.tap = fields.tap(handle.ref);
    handle.tapRevision = fields.revision();
  }
  const void* home = isPlain(type) && type != FieldType::SFRotation ? fields.homeOf(handle.tap) : nullptr;
  if (home != nullptr) world.shortcut(field.index()).value = home;
  return fields.peek(handle.tap, world.scratch);
}

void World::watch(AnyField field) {
  state_->readable(field);
  state_->watch(field);
}

List<Change> World::changes() {
  WorldState& world = *state_;
  const Run& run = world.settled();
  world.changes.clear();
  world.feed.read(run, world.era, [&](std::uint32_t number, FieldRef field) {
    if (number == none) return world.changes.push_back({field.node, world.handleOf(field)});
    if (number >= world.feedHandles.size()) world.feedHandles.resize(number + 1);
    AnyField& handle = world.feedHandles[number];
    if (handle.world_ == 0) handle = world.handleOf(field);
    world.changes.push_back({field.node, handle});
  });
  return world.changes;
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

void World::deform() { state_->settled().derivers.deform(); }

std::vector<Diagnostic> World::warnings() const {
  const SceneGraph& graph = state_->settled().graph();
  std::vector<Diagnostic> warnings;
  if (&graph != &state_->loaded.program()->graph) {
    std::set<std::string> said;
    for (const Diagnostic& warning : state_->loaded.warnings()) said.insert(toString(warning));
    std::copy_if(graph.sources.warnings().begin(), graph.sources.warnings().end(),
                 std::back_inserter(warnings),
                 [&](const Diagnostic& warning) { return said.insert(toString(warning)).second; });
  }
  for (const FieldRef field : state_->run->cascade.overflows()) {
    warnings.push_back({Problem::overflow, graph.sources.locate(graph[field.node].place),
                        graph.pathOf(field) + " overflowed; events that were not finite were dropped"});
  }
  for (const NodeId node : state_->fixedInlines) {
    if (indexOf(node) >= graph.nodes.size()) continue;
    warnings.push_back(
        {Problem::noBehaviour, graph.sources.locate(graph[node].place),
         graph.pathOf(node) +
             " is in a scene that the host added, so it keeps the contents that it was loaded with"});
  }
  return warnings;
}

}  // namespace x3flow
