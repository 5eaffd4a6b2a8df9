// The command line of `x3flow`.
#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <CLI/CLI.hpp>

#include <cmath>

namespace x3flow::command {
namespace {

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

CLI::Option* addNumber(CLI::App& command, const char* name, std::optional<double>& value, const char* help) {
  return command
      .add_option_function<double>(
          name, [&](double given) { value = given; }, help)
      ->type_name("SECONDS");
}

void addLimits(CLI::App& command, LoadOptions& load) {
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

void addLoadOptions(CLI::App& command, LoadOptions& load, std::optional<double>& origin) {
  addNumber(command, "--origin", origin,
            "The absolute time of the load; 0 makes times in the file count from it")
      ->check(number("a number of seconds", [](double) { return true; }));
  addLimits(command, load);
}

void addSceneOptions(CLI::App& command, SceneArguments& scene) {
  command.add_option("SCENE", scene.path, "An X3D or VRML97 file")->required()->type_name("");
  command.add_option("--fps", scene.fps, "Frames per second")
      ->type_name("N")
      ->capture_default_str()
      ->check(number("a number from 1e-9 to 1e9", [](double it) { return it >= 1e-9 && it <= 1e9; }));
  addLoadOptions(command, scene.load, scene.world.origin);
}

void addEvents(CLI::App& command, SceneArguments& scene) {
  command
      .add_option("--events", scene.events,
                  "Play this file's lines, such as '0.5 click Open' or '1 Node.field VALUE'")
      ->type_name("FILE");
}

void addUntil(CLI::App& command, std::optional<double>& until) {
  addNumber(command, "--until", until, "The time of the last frame; by default, 10 after the last event")
      ->check(seconds());
}

void addWatch(CLI::App& command, std::vector<std::string>& patterns) {
  command
      .add_option("--watch", patterns, "Node.field, with * for any text; by default, the ends of all ROUTEs")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
}

void addOutput(CLI::App& command, std::string& output) {
  command.add_option("-o,--output", output, "Write this file instead of standard output")->type_name("FILE");
}

void addFormat(CLI::App& command, Format& format, const std::vector<std::string>& names) {
  const auto set = [&](const std::string& name) {
    format = name == "text" ? Format::text : name == "csv" ? Format::csv : Format::jsonl;
  };
  command.add_option_function<std::string>("--format", set, "By default, text")
      ->type_name("")
      ->check(CLI::IsMember(names));
}

void describe(CLI::App& command, RunArguments& arguments) {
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
  addEvents(command, arguments.scene);
  addWatch(command, arguments.watch);
  addFormat(command, arguments.format, {"text", "jsonl", "csv"});
  addOutput(command, arguments.output);
}

void describe(CLI::App& command, TestArguments& arguments) {
  TestOptions& options = arguments.options;
  command.add_option("PATH", arguments.paths, "Test files, or directories to search for .x3test files")
      ->required()
      ->type_name("");
  command.add_flag("--update", options.update, "Write the traces of the tests whose other expectations hold");
  command.add_option("--junit", arguments.junit, "Also write the results as JUnit XML")->type_name("FILE");
  command
      .add_option("--report", arguments.reports, "Write a page for each test that fails into this directory")
      ->type_name("DIR");
  command.add_flag("--coverage", options.coverage, "List the ROUTEs that no test fired");
  addCount(command, "-j,--jobs", options.jobs, 1024U, "Tests at a time; by default, one on each core")
      ->default_str("");
  addLoadOptions(command, options.load, options.origin);
}

void describe(CLI::App& command, CheckArguments& arguments) {
  command.add_option("SCENE", arguments.paths, "X3D or VRML97 files")->required()->type_name("");
  command.add_option("--allow", arguments.allow, "Leave out findings of this kind, such as undriven")
      ->type_name("KIND")
      ->delimiter(',')
      ->allow_extra_args(false);
  addFormat(command, arguments.format, {"text", "jsonl"});
  addLoadOptions(command, arguments.load, arguments.options.origin);
}

void describe(CLI::App& command, WhyArguments& arguments) {
  addSceneOptions(command, arguments.scene);
  command.add_option("FIELD", arguments.field, "Node.field")->required()->type_name("");
  addNumber(command, "--at", arguments.at, "The time in question; by default 10, or that of the last event")
      ->check(seconds());
  addEvents(command, arguments.scene);
}

void describe(CLI::App& command, DiffArguments& arguments) {
  addSceneOptions(command, arguments.scene);
  command.add_option("OTHER", arguments.other, "The scene to compare it with")->required()->type_name("");
  addUntil(command, arguments.until);
  addEvents(command, arguments.scene);
  addWatch(command, arguments.options.watch);
  addNumber(command, "--within", arguments.options.within,
            "How far numbers may differ; by default 1e-5, relative above 1")
      ->type_name("N")
      ->check(number("a number, 0 or more", [](double it) { return it >= 0; }));
}

void describe(CLI::App& command, GraphArguments& arguments) {
  command.add_option("SCENE", arguments.path, "An X3D or VRML97 file")->required()->type_name("");
  for (CLI::Option* filter : {
           command.add_option("--upstream", arguments.options.upstream, "Only what leads to this Node.field"),
           command.add_option("--downstream", arguments.options.downstream,
                              "Only what follows from this Node.field"),
       }) {
    filter->type_name("FIELD")->allow_extra_args(false);
  }
  addOutput(command, arguments.output);
  addLimits(command, arguments.load);
}

void describe(CLI::App& command, ReportArguments& arguments) {
  addSceneOptions(command, arguments.scene);
  command.add_option("-o,--output", arguments.output, "The HTML file to write")
      ->required()
      ->type_name("FILE");
  addUntil(command, arguments.until);
  addEvents(command, arguments.scene);
  addWatch(command, arguments.watch);
}

void describe(CLI::App& command, ExportArguments& arguments) {
  addSceneOptions(command, arguments.scene);
  command.add_option("-o,--output", arguments.output, "A .glb, .x3d or .x3dv file")
      ->required()
      ->type_name("FILE");
  CLI::Option* until = addNumber(command, "--until", arguments.until, "For .glb: the time of the last frame")
                           ->check(seconds());
  addNumber(command, "--at", arguments.at, "Write the scene as it stands at this time")
      ->check(seconds())
      ->excludes(until);
  addEvents(command, arguments.scene);
}

void describe(CLI::App& command, BenchArguments& arguments) {
  addSceneOptions(command, arguments.scene);
  addCount(command, "--frames", arguments.frames, std::uint64_t{1'000'000'000'000},
           "Frames to time, after frame 0");
  addCount(command, "--threads", arguments.scene.world.threads, 1024U, "Threads that deform skins");
  command.add_flag("--cpu", arguments.isProcessorTime, "Give processor time instead of wall time");
  addEvents(command, arguments.scene);
}

void describe(CLI::App& command, std::string& type) {
  command.add_option("TYPE", type, "Such as TimeSensor")->type_name("");
}

/// Once it has been parsed, `chosen` runs it.
template <class Arguments>
void addCommand(CLI::App& app, const char* name, int (*run)(const Arguments&), const char* help,
                std::function<int()>& chosen) {
  CLI::App& command = *app.add_subcommand(name, help);
  const auto arguments = std::make_shared<Arguments>();
  describe(command, *arguments);
  command.callback([=, &chosen] { chosen = [=] { return run(*arguments); }; });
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
  std::function<int()> chosen;
  addCommand(app, "run", run, "Run a scene and print the events of its fields", chosen);
  addCommand(app, "test", test, "Run .x3test files", chosen);
  addCommand(app, "check", check, "Find faults in scenes without running them", chosen);
  addCommand(app, "why", why, "Explain a field's value, or why it does not move", chosen);
  addCommand(app, "diff", diff, "Run two scenes and report where they first differ", chosen);
  addCommand(app, "graph", graph, "Write a scene's ROUTEs as a Graphviz graph", chosen);
  addCommand(app, "report", writeReport, "Write a run as a web page, with its events, ROUTEs and motion",
             chosen);
  addCommand(app, "export", exportScene, "Write a scene as glTF or X3D", chosen);
  addCommand(app, "bench", bench, "Time the load and the frames of a scene", chosen);
  addCommand(app, "nodes", nodes, "List the node types, or the fields of one", chosen);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see --help");
  }
  if (chosen) return chosen();
  std::cerr << app.help();
  return badInput;
}

}  // namespace
}  // namespace x3flow::command

int main(int argc, char** argv) {
  using namespace x3flow;
  try {
    command::chooseVectors();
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
