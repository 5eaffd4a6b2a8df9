#include "engine/world_state.hpp"

#include "engine/migration.hpp"

namespace x3flow {

WorldState::WorldState(Scene scene, const WorldOptions& chosen)
    : loaded(std::move(scene)),
      options(chosen),
      run(std::make_unique<Run>(loaded, options)),
      senses(graph().makeSenses()) {}

AnyField WorldState::handleOf(FieldRef ref) {
  AnyField field;
  field.world_ = this;
  std::uint32_t& index = handleByField.try_emplace(ref.key(), none).first->second;
  if (index == none || handles[index].info == nullptr) {
    index = static_cast<std::uint32_t>(handles.size());
    handles.push_back({ref, &graph().typeOf(ref.node), &graph().info(ref)});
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
  if (field.world_ != this || field.index_ >= handles.size()) throw Error("this is no field of this world");
  if (handles[field.index_].info == nullptr) throw Error("this field's node has not been loaded yet");
  return handles[field.index_];
}

WorldState::Handle& WorldState::readable(AnyField field) {
  Handle& handle = (*this)[field];
  if (handle.info->access == Access::inputOnly) {
    throw Error(graph().pathOf(handle.ref) + " is inputOnly, so it cannot be read");
  }
  return handle;
}

void WorldState::step(double time) {
  if (!run->cascade.state().reloads.empty()) reload();
  const std::uint64_t frame = run->cascade.state().frames;
  run->beginFrame(time);
  senses->sense(*run, Senses::Phase::before);
  queue.deliver(frame, [&](HostQueue::Entry& event) {
    const Inlet*& inlet = handles[event.handle].inlet;
    if (inlet == nullptr) inlet = &run->fields.inlet(event.field);
    run->deliver(event.field, *inlet, std::move(event.value), false);
  });
  run->cascade.run();
  senses->sense(*run, Senses::Phase::after);
  run->cascade.runAgain();
  run->watches.endFrame();
}

void WorldState::switchTo(std::unique_ptr<Run> next) {
  run = std::move(next);
  senses->forgetScene();
  for (Handle& handle : handles) {
    const bool exists = indexOf(handle.ref.node) < graph().nodes.size() &&
                        &graph().typeOf(handle.ref.node) == handle.nodeType &&
                        handle.ref.field < graph().typeOf(handle.ref.node).fields.size();
    handle.info = exists ? &graph().info(handle.ref) : nullptr;
    handle.tapRevision = 0;
    handle.inlet = nullptr;
  }
  for (const AnyField field : watched) {
    if (handles[field.index_].info != nullptr) run->watches.add(field, handles[field.index_].ref);
  }
}

void WorldState::reload() {
  const std::vector<Reload>& wishes = run->cascade.state().reloads;
  auto next = std::make_unique<Run>(
      Scene(std::make_shared<const Program>(graph().reloader->reload(graph(), wishes))), options);
  migrate(run->cascade, run->fields, next->cascade, next->fields);
  switchTo(std::move(next));
  run->watches.resume();
}

}  // namespace x3flow
