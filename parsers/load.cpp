#include <x3flow/load.hpp>

#include "engine/program.hpp"
#include "parsers/checks.hpp"
#include "parsers/expander.hpp"
#include "parsers/routes.hpp"

namespace x3flow {
namespace {

SceneGraph readGraph(Text text, const std::filesystem::path& path, const LoadOptions& options) {
  SceneGraph graph;
  Library library(options, graph.sources);
  Expander(library, graph).expandScene(library.readFirst(std::move(text), path));
  dropRepeatedRoutes(graph.routes);
  convertUnits(graph, 0, library.units());
  checkScene(graph, 0);
  graph.sources.sortWarnings();
  for (const Document& document : library.documents()) {
    graph.declaredTypes.insert(graph.declaredTypes.end(), document.types.begin(), document.types.end());
    for (const Prototype& prototype : document.prototypes) graph.declaredTypes.push_back(prototype.type);
  }
  return graph;
}

template <class ReadText>
Scene loadWith(const std::filesystem::path& path, const LoadOptions& options, ReadText&& readText) {
  if (options.maxFileSize > LoadOptions::mostFileSize || options.maxDepth > LoadOptions::mostDepth ||
      options.maxNodes > LoadOptions::mostNodes) {
    throw Error("a limit in the load options is higher than it can be");
  }
  try {
    return Scene(std::make_shared<const Program>(readGraph(readText(), path, options)));
  } catch (const std::bad_alloc&) {
    throw LoadError({path.string()}, "there is not enough memory for this scene");
  }
}

}  // namespace

Scene load(const std::filesystem::path& path, const LoadOptions& options) {
  return loadWith(path, options, [&] { return Text::read(path, options.maxFileSize); });
}

Scene loadText(std::string_view text, const std::filesystem::path& name, const LoadOptions& options) {
  return loadWith(name, options, [&] {
    if (text.size() > options.maxFileSize) throw Text::tooLarge(name, options.maxFileSize);
    return Text(text, name.string());
  });
}

}  // namespace x3flow
