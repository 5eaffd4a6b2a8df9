// The command line of `x3flow`.
#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <CLI/CLI.hpp>

#include <cmath>

namespace x3flow::command {
namespace {

constexpr int badInput = 2;

// CLI11's own ranges let NaN through, and print their bounds with hundreds of digits.
CLI::Validator number(const std::string& wanted, bool (*fits)(double)) {
  return {[=](const std::string& text) {
            double value = 0;
            const bool isGood = CLI::detail::lexical_cast(text, value) && std::isfinite(value) && fits(value);
            return isGood ? "" : "expected " + wanted + ", found '" + text + "'";
          },
          ""};
}

const CLI::Validator& seconds() {
  static const CLI::Validator validator =
      number("a number of seconds, 0 or more", [](double it) { return it >= 0; });
  return validator;
}

template <class Count>
CLI::Option* addCount(CLI::App& command, const char* name, Count& count, Count most, const char* help) {
  return command.add_option(name, count, help)
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::Range(std::int64_t{1}, static_cast<std::int64_t>(most)).description(""));
}

void addSceneOptions(CLI::App& command, SceneArguments& scene) {
  command.add_option("SCENE", scene.path, "An X3D or VRML97 file")->required()->type_name("");
  command.add_option("--fps", scene.fps, "Frames per second")
      ->type_name("N")
      ->capture_default_str()
      ->check(number("a number from 1e-9 to 1e9", [](double it) { return it >= 1e-9 && it <= 1e9; }));
  command
      .add_option_function<double>(
          "--origin", [&](double origin) { scene.world.origin = origin; },
          "The absolute time of the load; 0 makes times in the file count from it")
      ->type_name("SECONDS")
      ->check(number("a number of seconds", [](double) { return true; }));
  LoadOptions& load = scene.load;
  for (CLI::Option* limit : {
           command.add_option("--root", load.root, "Let URLs reach no file outside this directory")
               ->type_name("DIR"),
           addCount(command, "--max-file-size", load.maxFileSize, LoadOptions::mostFileSize,
                    "Bytes in a file, decompressed"),
           addCount(command, "--max-depth", load.maxDepth, LoadOptions::mostDepth, "Levels of nested nodes"),
           addCount(command, "--max-nodes", load.maxNodes, LoadOptions::mostNodes,
                    "Nodes, with PROTOs and Inlines expanded"),
       }) {
    limit->group("Limits");
  }
}

CLI::App& addRun(CLI::App& app, RunArguments& arguments) {
  CLI::App& command = *app.add_subcommand("run", "Run a scene and print the events of its fields");
  addSceneOptions(command, arguments.scene);
  CLI::Option* until = command.add_option("--until", arguments.until, "The time of the last frame")
                           ->type_name("SECONDS")
                           ->capture_default_str()
                           ->check(seconds());
  command.add_option("--at", arguments.at, "Print values at these times, instead of events")
      ->type_name("T1,T2")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(seconds())
      ->excludes(until);
  command.add_option("--events", arguments.events, "Play the lines 'TIME Node.field VALUE' of this file")
      ->type_name("FILE");
  command
      .add_option("--watch", arguments.watch,
                  "Node.field, with * for any text; by default, the ends of all ROUTEs")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
  const auto setFormat = [&](const std::string& name) {
    arguments.format = name == "text" ? Format::text : name == "csv" ? Format::csv : Format::jsonl;
  };
  command.add_option_function<std::string>("--format", setFormat, "By default, text")
      ->type_name("")
      ->check(CLI::IsMember({"text", "jsonl", "csv"}));
  command.add_option("-o,--output", arguments.output, "Write this file instead of standard output")
      ->type_name("FILE");
  return command;
}

CLI::App& addBench(CLI::App& app, BenchArguments& arguments) {
  CLI::App& command = *app.add_subcommand("bench", "Time the load and the frames of a scene");
  addSceneOptions(command, arguments.scene);
  addCount(command, "--frames", arguments.frames, std::uint64_t{1'000'000'000'000},
           "Frames to time, after frame 0");
  addCount(command, "--threads", arguments.scene.world.threads, 1024U, "Threads that deform skins");
  return command;
}

void reportError(const char* message) {
  Diagnostic error;
  error.location.file = "x3flow";
  error.message = message;
  report({error});
}

int dispatch(int argc, char** argv) {
  CLI::App app("Runs X3D and VRML scenes without drawing them.", "x3flow");
  app.set_version_flag("--version", "x3flow " X3FLOW_VERSION);
  app.require_subcommand(0, 1);
  RunArguments runArguments;
  const CLI::App& runCommand = addRun(app, runArguments);
  BenchArguments benchArguments;
  const CLI::App& benchCommand = addBench(app, benchArguments);
  std::string type;
  CLI::App& nodesCommand = *app.add_subcommand("nodes", "List the node types, or the fields of one");
  nodesCommand.add_option("TYPE", type, "Such as TimeSensor")->type_name("");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see --help");
  }
  if (runCommand.parsed()) return run(runArguments);
  if (benchCommand.parsed()) return bench(benchArguments);
  if (nodesCommand.parsed()) return nodes(type);
  std::cerr << app.help();
  return badInput;
}

}  // namespace
}  // namespace x3flow::command

int main(int argc, char** argv) {
  using namespace x3flow;
  try {
    return command::dispatch(argc, argv);
  } catch (const LoadError& error) {
    command::report({error.diagnostic()});
  } catch (const std::bad_alloc&) {
    command::reportError("out of memory");
  } catch (const std::exception& error) {
    command::reportError(error.what());
  }
  return command::badInput;
}
