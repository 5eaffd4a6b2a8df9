#include "tools/command/printer.hpp"

#include <unordered_set>

namespace x3flow::command {
namespace {

std::vector<AnyField> chooseFields(World& world, const std::vector<std::string>& patterns) {
  if (patterns.empty()) return world.routedFields();
  std::vector<AnyField> fields;
  std::unordered_set<std::uint32_t> seen;
  for (const std::string& pattern : patterns) {
    for (const AnyField field : world.fields(pattern)) {
      if (seen.insert(field.index()).second) fields.push_back(field);
    }
  }
  return fields;
}

}  // namespace

int run(const RunArguments& arguments) {
  std::vector<double> at = arguments.at;
  std::sort(at.begin(), at.end());
  Playback playback = arguments.scene.open(arguments.scene.path);
  World& world = playback.world;
  arguments.scene.refuseToOverwrite(world.scene(), arguments.output);
  const double end = at.empty() ? arguments.until : at.back();
  const std::uint64_t last = at.empty() ? playback.frameBy(end) : playback.frameAt(end);
  const std::vector<AnyField> fields = chooseFields(world, arguments.watch);
  if (at.empty()) {
    for (const AnyField field : fields) world.watch(field);
  }

  Output output(arguments.output);
  Printer printer(arguments.format, world, fields, output);
  auto sample = at.begin();
  while (playback.frames() <= last) {
    playback.step();
    const double time = world.time();
    printer.printEvents();
    for (; sample != at.end() && hasReached(time, *sample); ++sample) printer.printValues(*sample);
    output.showProgress(time, end);
  }
  output.finish();
  report(world.warnings());
  return 0;
}

}  // namespace x3flow::command
