#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <fmt/core.h>

namespace x3flow::command {

int bench(const BenchArguments& arguments) {
  using Clock = std::chrono::steady_clock;
  const SceneArguments& scene = arguments.scene;
  const auto timeOf = [&](std::uint64_t frame) { return static_cast<double>(frame) / scene.fps; };

  const Clock::time_point start = Clock::now();
  World world(load(scene.path, scene.load), scene.world);
  world.step(0);
  world.deform();
  const Clock::time_point loaded = Clock::now();
  for (std::uint64_t frame = 1; frame <= arguments.frames; ++frame) {
    world.step(timeOf(frame));
    world.deform();
  }
  const Clock::time_point finished = Clock::now();

  // Runs repeat exactly, so the events are counted in another, off the clock.
  World replay(world.scene(), scene.world);
  replay.step(0);
  std::uint64_t events = 0;
  for (std::uint64_t frame = 1; frame <= arguments.frames; ++frame) {
    replay.step(timeOf(frame));
    events += replay.routedEventCount();
  }

  report(world.scene().warnings());
  report(world.warnings());
  Output output;
  output.text() = fmt::format("{{\"load_ms\":{:.3f},\"frame_us\":{:.4f},\"events\":{}}}\n",
                              std::chrono::duration<double, std::milli>(loaded - start).count(),
                              std::chrono::duration<double, std::micro>(finished - loaded).count() /
                                  static_cast<double>(arguments.frames),
                              events);
  output.finish();
  return 0;
}

}  // namespace x3flow::command
