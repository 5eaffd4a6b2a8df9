#include "exporters/report/report.hpp"

#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

namespace x3flow::command {

int writeReport(const ReportArguments& arguments) {
  requireReportPage();
  Playback playback = arguments.scene.open(arguments.scene.path);
  const World& world = playback.world;
  arguments.scene.refuseToOverwrite(world.scene(), arguments.output);
  const double until = arguments.until.value_or(playback.timeline.end() + defaultSeconds);
  Output output(arguments.output);
  std::string page =
      toReport(playback, {.lastFrame = playback.frameBy(until),
                          .watch = arguments.watch,
                          .onProgress = [&](double done) { output.showProgress(done * until, until); }});
  // The run may have loaded more Inlines.
  arguments.scene.refuseToOverwrite(world.scene(), arguments.output);
  output.text() = std::move(page);
  output.finish();
  report(world.warnings());
  return 0;
}

}  // namespace x3flow::command
