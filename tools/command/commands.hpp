// The subcommands, each in a file of its own. They return the exit status, and throw for status 2.
#pragma once

#include <x3flow/x3flow.hpp>

namespace x3flow::command {

/// What every command that runs a scene is told.
struct SceneArguments {
  std::string path;
  LoadOptions load;
  WorldOptions world;
  double fps = 60;
};

enum class Format : std::uint8_t { text, jsonl, csv };

struct RunArguments {
  SceneArguments scene;
  double until = 10;
  std::vector<double> at;
  std::string events;
  std::vector<std::string> watch;
  Format format = Format::text;
  std::string output;
};

struct BenchArguments {
  SceneArguments scene;
  std::uint64_t frames = 600;
};

int run(const RunArguments& arguments);
int bench(const BenchArguments& arguments);
/// An empty name lists all types.
int nodes(const std::string& type);

}  // namespace x3flow::command
