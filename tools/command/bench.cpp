#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <fmt/core.h>

#include <ctime>

namespace x3flow::command {

int bench(const BenchArguments& arguments) {
  const auto microseconds = [&] {
    timespec now{};
    clock_gettime(arguments.isProcessorTime ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
  };

  const double start = microseconds();
  Playback playback = arguments.scene.open(arguments.scene.path);
  playback.step();
  playback.world.deform();
  const double loaded = microseconds();
  while (playback.frames() <= arguments.frames) {
    playback.step();
    playback.world.deform();
  }
  const double finished = microseconds();
  report(playback.world.warnings());

  // Runs repeat exactly, so the events are counted in another, off the clock.
  playback.rewind();
  playback.step();
  std::uint64_t events = 0;
  while (playback.frames() <= arguments.frames) {
    playback.step();
    events += playback.world.routedEventCount();
  }

  Output output;
  output.text() =
      fmt::format("{{\"load_ms\":{:.3f},\"frame_us\":{:.4f},\"events\":{}}}\n", (loaded - start) / 1000,
                  (finished - loaded) / static_cast<double>(arguments.frames), events);
  output.finish();
  return 0;
}

}  // namespace x3flow::command
