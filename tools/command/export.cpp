#include <boost/algorithm/string/case_conv.hpp>

#include "exporters/gltf/gltf.hpp"
#include "exporters/x3d/x3d.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

namespace x3flow::command {

int exportScene(const ExportArguments& arguments) {
  const std::string extension =
      boost::to_lower_copy(std::filesystem::path(arguments.output).extension().string());
  const bool isGltf = extension == ".glb";
  if (!isGltf && extension != ".x3d" && extension != ".x3dv")
    throw Error("the output's name must end with .glb, .x3d or .x3dv");
  if (!isGltf && arguments.until) throw Error("--until is for .glb; --at writes X3D as it stands at a time");
  if (!isGltf && !arguments.at && !arguments.scene.events.empty())
    throw Error("--events needs --at: without it, X3D is written as it was loaded");

  Playback playback = arguments.scene.open(arguments.scene.path);
  arguments.scene.refuseToOverwrite(playback.world.scene(), arguments.output);
  Output output(arguments.output);
  using enum X3dOptions::Encoding;
  Exported exported = isGltf ? toGlb(playback, {.until = arguments.until, .at = arguments.at})
                             : toX3d(playback, {.encoding = extension == ".x3d" ? xml : classic,
                                                .destination = arguments.output,
                                                .at = arguments.at,
                                                .load = arguments.scene.load});
  // The run may have loaded more Inlines.
  arguments.scene.refuseToOverwrite(playback.world.scene(), arguments.output);
  output.text() = std::move(exported.bytes);
  output.finish();
  report(playback.world.warnings());
  report(exported.leftOut);
  return 0;
}

}  // namespace x3flow::command
