#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

namespace x3flow::command {

Playback SceneArguments::open(const std::string& file) const {
  Playback playback(x3flow::load(file, load), fps, world);
  report(playback.world.scene().warnings());
  if (!events.empty()) playback.readEvents(events);
  return playback;
}

void SceneArguments::refuseToOverwrite(const Scene& scene, const std::string& output) const {
  std::vector<std::string> inputs = scene.files();
  inputs.push_back(events);
  command::refuseToOverwrite(inputs, output);
}

}  // namespace x3flow::command
