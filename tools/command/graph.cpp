#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

namespace x3flow::command {

int graph(const GraphArguments& arguments) {
  const Scene scene = load(arguments.path, arguments.load);
  report(scene.warnings());
  refuseToOverwrite(scene.files(), arguments.output);
  Output output(arguments.output);
  output.text() = toDot(scene, arguments.options);
  output.finish();
  return 0;
}

}  // namespace x3flow::command
