#include "exporters/report/survey.hpp"

#include "engine/world_state.hpp"

namespace x3flow::page {
namespace {

std::vector<Frames*> importedIn(const SceneGraph& graph, decltype(Survey::imported)& all) {
  std::vector<Frames*> found;
  for (const Route& route : graph.routes) {
    if (route.kind == Route::Kind::written && graph[route.to.node].scope != route.scope)
      found.push_back(&all[{route.from.key(), route.to.key()}]);
  }
  return found;
}

}  // namespace

Survey::Survey(Playback& playback, Frame lastFrame, const std::function<void()>& afterStep)
    : scene(playback.world.scene()) {
  playback.rewind();
  World& world = playback.world;
  scene = world.scene();
  Snapshot fullest = world.snapshot();
  const auto sizeOf = [](const Scene& it) {
    return std::pair(it.program()->graph.routes.size(), it.program()->graph.nodes.size());
  };
  Scene current = scene;
  std::vector<Frames*> existing;
  while (playback.frames() <= lastFrame) {
    const Frame frame = playback.frames();
    playback.step();
    const Run& run = *WorldState::of(world).run;
    history.record(run, frame);
    for (const Run::Delivery& delivery : run.deliveries()) {
      if (!delivery.isSensed) played[delivery.field.key()].add(frame);
    }
    const bool isOtherScene = run.scene.program() != current.program();
    hasSceneChanged = hasSceneChanged || isOtherScene;
    if (frame == 0 || isOtherScene) {
      current = run.scene;
      existing = importedIn(current.program()->graph, imported);
    }
    for (Frames* frames : existing) frames->add(frame);
    if (sizeOf(run.scene) > sizeOf(scene)) {
      scene = run.scene;
      fullest = world.snapshot();
    }
    afterStep();
  }
  if (hasSceneChanged) world.restore(fullest);
}

}  // namespace x3flow::page
