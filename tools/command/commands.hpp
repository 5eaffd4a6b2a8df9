// The subcommands, each in a file of its own. They return the exit status, and throw for status 2.
#pragma once

#include "exporters/graph/dot.hpp"

#include <x3flow/x3flow.hpp>

namespace x3flow::command {

inline constexpr int foundSomething = 1;
inline constexpr int badInput = 2;
/// How long a scene runs, unless it is said.
inline constexpr double defaultSeconds = 10;

/// What every command that runs a scene is told.
struct SceneArguments {
  /// Loads the scene at `file`, reports its warnings and reads the events.
  [[nodiscard]] Playback open(const std::string& file) const;

  /// Throws Error if `output` is the events file, or one that the scene was read from.
  void refuseToOverwrite(const Scene& scene, const std::string& output) const;

  std::string path;
  LoadOptions load;
  WorldOptions world;
  double fps = 60;
  std::string events;
};

enum class Format : std::uint8_t { text, jsonl, csv };

struct RunArguments {
  SceneArguments scene;
  double until = defaultSeconds;
  std::vector<double> at;
  std::vector<std::string> watch;
  Format format = Format::text;
  std::string output;
};

struct BenchArguments {
  SceneArguments scene;
  std::uint64_t frames = 600;
  bool isProcessorTime = false;
};

struct TestArguments {
  std::vector<std::string> paths;
  TestOptions options;
  std::string junit;
  /// The directory for the pages of the tests that fail.
  std::string reports;
};

struct CheckArguments {
  std::vector<std::string> paths;
  LoadOptions load;
  CheckOptions options;
  std::vector<std::string> allow;
  Format format = Format::text;
};

struct WhyArguments {
  SceneArguments scene;
  std::string field;
  std::optional<double> at;
};

struct DiffArguments {
  SceneArguments scene;
  std::string other;
  std::optional<double> until;
  DiffOptions options;
};

struct GraphArguments {
  std::string path;
  LoadOptions load;
  DotOptions options;
  std::string output;
};

struct ReportArguments {
  SceneArguments scene;
  std::optional<double> until;
  std::vector<std::string> watch;
  std::string output;
};

struct ExportArguments {
  SceneArguments scene;
  std::string output;
  std::optional<double> until, at;
};

int graph(const GraphArguments& arguments);
int writeReport(const ReportArguments& arguments);

/// Before any of them. The environment's X3FLOW_VECTORS may hold the choice down. Throws Error.
void chooseVectors();

int exportScene(const ExportArguments& arguments);
int test(const TestArguments& arguments);
int check(const CheckArguments& arguments);
int why(const WhyArguments& arguments);
int diff(const DiffArguments& arguments);
int run(const RunArguments& arguments);
int bench(const BenchArguments& arguments);
/// An empty name lists all types.
int nodes(const std::string& type);

}  // namespace x3flow::command
