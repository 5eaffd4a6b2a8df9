#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

namespace x3flow::command {

int diff(const DiffArguments& arguments) {
  Playback a = arguments.scene.open(arguments.scene.path);
  Playback b = arguments.scene.open(arguments.other);
  DiffOptions options = arguments.options;
  // What the last event sets off has to be seen too.
  options.until = arguments.until.value_or(a.timeline.end() + defaultSeconds);
  const DiffResult result = x3flow::diff(a, b, options);
  Output output;
  output.text() = toString(result, arguments.scene.path, arguments.other);
  output.finish();
  return result.divergence ? foundSomething : 0;
}

}  // namespace x3flow::command
