#include "exporters/report/survey.hpp"

#include "engine/world_state.hpp"

namespace x3flow::page {

Survey::Survey(Playback& playback, Frame lastFrame, const std::function<void()>& afterStep)
    : scene(playback.world.scene()) {
  playback.rewind();
  World& world = playback.world;
  scene = world.scene();
  Snapshot fullest = world.snapshot();
  const auto sizeOf = [](const Scene& it) {
    return std::pair(it.program()->graph.routes.size(), it.program()->graph.nodes.size());
  };
  while (playback.frames() <= lastFrame) {
    const Frame frame = playback.frames();
    playback.step();
    const Run& run = *WorldState::of(world).run;
    history.record(run, frame);
    for (const Run::Delivery& delivery : run.deliveries()) {
      if (!delivery.isSensed) played[delivery.field.key()].add(frame);
    }
    hasSceneChanged = hasSceneChanged || run.scene.program() != scene.program();
    if (sizeOf(run.scene) > sizeOf(scene)) {
      scene = run.scene;
      fullest = world.snapshot();
    }
    afterStep();
  }
  if (hasSceneChanged) world.restore(fullest);
}

}  // namespace x3flow::page
