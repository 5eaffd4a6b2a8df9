#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

namespace x3flow::command {

int why(const WhyArguments& arguments) {
  Playback playback = arguments.scene.open(arguments.scene.path);
  const Explanation explanation =
      explain(playback, playback.world.field(arguments.field),
              arguments.at.value_or(std::max(defaultSeconds, playback.timeline.end())));
  Output output;
  output.text() = printable(explanation.headline) + ".\n" + toString(explanation, "");
  output.finish();
  return 0;
}

}  // namespace x3flow::command
