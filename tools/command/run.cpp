#include "tools/command/printer.hpp"

#include <unordered_set>

namespace x3flow::command {
namespace {

// Beyond this, doubles no longer tell one frame's time from the next.
constexpr double mostFrames = 1e13;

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

void refuseToOverwriteInput(const RunArguments& arguments) {
  std::error_code missing;
  for (const std::string& input : {arguments.scene.path, arguments.events}) {
    if (std::filesystem::is_regular_file(input, missing) &&
        std::filesystem::equivalent(input, arguments.output, missing)) {
      throw Error("-o would overwrite the input " + input);
    }
  }
}

}  // namespace

int run(const RunArguments& arguments) {
  std::vector<double> at = arguments.at;
  std::sort(at.begin(), at.end());
  const double fps = arguments.scene.fps;
  const double end = at.empty() ? arguments.until : at.back();
  if (end * fps > mostFrames)
    throw Error("that is more than 1e13 frames; ask for less time or a lower --fps");
  refuseToOverwriteInput(arguments);

  World world(load(arguments.scene.path, arguments.scene.load), arguments.scene.world);
  report(world.scene().warnings());
  Timeline timeline = arguments.events.empty() ? Timeline() : Timeline::read(arguments.events, world);
  const std::vector<AnyField> fields = chooseFields(world, arguments.watch);
  if (at.empty()) {
    for (const AnyField field : fields) world.watch(field);
  }

  Output output(arguments.output);
  Printer printer(arguments.format, world, fields, output);
  auto sample = at.begin();
  for (std::uint64_t frame = 0;; ++frame) {
    const double time = static_cast<double>(frame) / fps;
    if (at.empty() ? !hasReached(end, time) : sample == at.end()) break;
    timeline.play(world, time);
    world.step(time);
    printer.printEvents();
    for (; sample != at.end() && hasReached(time, *sample); ++sample) printer.printValues(*sample);
    output.showProgress(time, end);
  }
  output.finish();
  report(world.warnings());
  return 0;
}

}  // namespace x3flow::command
