#include "engine/world_state.hpp"

#include "engine/migration.hpp"

namespace x3flow {
namespace {

/// So that a handle of a world that is gone is never taken for one of another.
std::uint32_t newWorldId() {
  static std::atomic<std::uint32_t> last = 0;
  const std::uint32_t id = ++last;
  return id != 0 ? id : ++last;
}

// A file that is loaded again declares its types again, so their addresses do not tell. 0 is no field.
std::size_t signatureOf(const SceneGraph& graph, FieldRef ref) {
  if (indexOf(ref.node) >= graph.nodes.size() || ref.field >= graph.typeOf(ref.node).fields.size()) return 0;
  const FieldInfo& info = graph.info(ref);
  const std::size_t names =
      (NameHash()(graph.nameOf(ref.node)) * 31 + NameHash()(graph.typeOf(ref.node).name)) * 31 +
      NameHash()(info.name);
  return names << 10U | static_cast<std::size_t>(info.type) << 3U |
         static_cast<std::size_t>(info.access) << 1U | 1U;
}

bool isFromAddedScene(const SceneGraph& graph, NodeId node) {
  while (graph.ownerOf(node) != NodeId::null) node = graph.ownerOf(node);
  return graph[node].scope != 0;
}

}  // namespace

WorldState::WorldState(Scene scene, const WorldOptions& chosen)
    : shortcuts{newWorldId()},
      loaded(std::move(scene)),
      options(chosen),
      run(std::make_unique<Run>(loaded, options)),
      senses(graph().standardTypes->makeSenses()) {}

AnyField WorldState::handleOf(FieldRef ref) {
  AnyField field;
  field.world_ = shortcuts.id;
  std::uint32_t& index = handleByField.try_emplace(ref.key(), none).first->second;
  // After a rollback, a node may be added again.
  if (index != none && handles[index].info == nullptr &&
      handles[index].signature == signatureOf(graph(), ref))
    handles[index].info = &graph().info(ref);
  if (index == none || handles[index].info == nullptr) {
    // The id is another node's now, for good.
    if (index != none) handles[index].signature = 0;
    index = static_cast<std::uint32_t>(handles.size());
    handles.push_back({ref, signatureOf(graph(), ref), &graph().info(ref)});
    shortcuts.entries.emplace_back();
  }
  field.index_ = index;
  return field;
}

std::vector<AnyField> WorldState::handlesOf(const std::vector<FieldRef>& refs) {
  std::vector<AnyField> found;
  found.reserve(refs.size());
  for (const FieldRef ref : refs) found.push_back(handleOf(ref));
  return found;
}

WorldState::Handle& WorldState::operator[](AnyField field) {
  if (field.world_ != shortcuts.id || field.index_ >= handles.size())
    throw Error("this is no field of this world");
  Handle& handle = handles[field.index_];
  if (handle.info == nullptr) throw Error("this field's node is not in the scene now");
  if (!graph().removed.empty()) graph().require(handle.ref.node);
  return handle;
}

WorldState::Handle& WorldState::readable(AnyField field) {
  Handle& handle = (*this)[field];
  if (handle.info->access == Access::inputOnly) {
    throw Error(graph().pathOf(handle.ref) + " is inputOnly, so it cannot be read");
  }
  return handle;
}

void WorldState::refuseWithinStep() const {
  if (isStepping) throw Error("a node cannot step, edit, save or restore its own world");
}

detail::Shortcuts::Entry& WorldState::shortcut(std::uint32_t handle) {
  detail::Shortcuts::Entry& entry = shortcuts.entries[handle];
  if (entry.value == nullptr && !entry.takesEvents) filledShortcuts.push_back(handle);
  entry.type = handles[handle].info->type;
  return entry;
}

void WorldState::dropShortcuts() {
  for (const std::uint32_t handle : filledShortcuts) shortcuts.entries[handle] = {};
  filledShortcuts.clear();
}

void WorldState::queueOutbox() {
  const std::uint64_t nextFrame = run->cascade.state().frames;
  for (auto& [index, value] : shortcuts.outbox) {
    Handle& handle = handles[index];
    const std::uint64_t frame = std::exchange(handle.restores, restores) == restores
                                    ? std::max(nextFrame, handle.freeFrame)
                                    : nextFrame;
    queue.push(nextFrame, frame, handle.ref, index, std::move(value));
    handle.freeFrame = frame + 1;
  }
  shortcuts.outbox.clear();
}

void WorldState::watch(AnyField field) {
  Handle& handle = (*this)[field];
  if (std::exchange(handle.isWatched, true)) return;
  watched.push_back(field);
  if (!draft) run->watches.add(field, handle.ref);
}

bool WorldState::carryOutReloads() {
  if (run->cascade.state().reloads.empty()) return false;
  std::vector<Reload> wishes = std::exchange(run->cascade.state().reloads, {});
  std::erase_if(wishes, [&](const Reload& it) {
    if (isFromAddedScene(graph(), it.node)) fixedInlines.insert(it.node);
    return fixedInlines.contains(it.node) || graph().isRemoved(it.node);
  });
  if (!wishes.empty()) recompile(wishes);
  return !wishes.empty();
}

void WorldState::step(double time) {
  refuseWithinStep();
  carryOutReloads();
  Run& current = settled();
  retired.clear();
  lent.clear();
  queueOutbox();

  const std::uint64_t frame = current.cascade.state().frames;
  const auto layout = [&] { return std::pair(current.fields.revision(), current.cascade.store().at(0)); };
  const auto oldLayout = layout();
  const auto dropMovedShortcuts = [&] {
    if (layout() != oldLayout) dropShortcuts();
  };
  const std::unique_ptr<bool, void (*)(bool*)> stepping(&(isStepping = true),
                                                        [](bool* flag) { *flag = false; });
  if (!current.beginFrame(time)) ++era;
  senses->sense(current, Senses::Phase::before);
  queue.deliver(frame, [&](HostQueue::Entry& event) {
    if (current.graph().isRemoved(event.field.node)) return;
    const Inlet*& inlet = handles[event.handle].inlet;
    if (inlet == nullptr) inlet = &current.fields.inlet(event.field);
    current.deliver(event.field, *inlet, current.graph().withoutRemoved(std::move(event.value)), false);
  });
  // The host's nodes may read fields while they react.
  dropMovedShortcuts();
  current.cascade.run();
  senses->sense(current, Senses::Phase::after);
  dropMovedShortcuts();
  current.cascade.runAgain();
  current.watches.endFrame();
  current.cascade.throwFailure();
}

Draft& WorldState::edit() {
  refuseWithinStep();
  if (!draft) draft = std::make_unique<Draft>(run->graph());
  return *draft;
}

void WorldState::recompile(List<Reload> wishes) {
  std::optional<SceneGraph> next;
  if (draft) next = std::move(*std::exchange(draft, nullptr)).finish();
  if (!wishes.empty()) {
    const SceneGraph& old = next ? *next : run->graph();
    next = Draft::replay(old, old.reloader->reload(old, wishes));
  }
  auto fresh =
      std::make_unique<Run>(Scene(std::make_shared<const Program>(std::move(next).value())), options);
  migrate(*run, *fresh, wishes);
  if (!wishes.empty()) senses->forgetNodes(run->graph().contentsOf(wishes));
  fresh->cascade.state().reloads = run->cascade.state().reloads;
  switchTo(std::move(fresh));
  run->watches.resume();
  run->watches.takeEvents(retired.back()->watches);
}

void WorldState::switchTo(std::unique_ptr<Run> next) {
  retired.push_back(std::exchange(run, std::move(next)));
  senses->forgetScene();
  dropShortcuts();
  feedHandles.clear();
  ++era;
  for (Handle& handle : handles) {
    const bool exists = handle.signature != 0 && handle.signature == signatureOf(graph(), handle.ref);
    handle.info = exists ? &graph().info(handle.ref) : nullptr;
    handle.tapRevision = 0;
    handle.inlet = nullptr;
  }
  for (const AnyField field : watched) {
    const Handle& handle = handles[field.index_];
    if (handle.info != nullptr && !graph().isRemoved(handle.ref.node)) run->watches.add(field, handle.ref);
  }
}

}  // namespace x3flow
