#include <x3flow/load.hpp>

#include <x3flow/detail/program.hpp>
#include "parsers/assembly.hpp"
#include "parsers/library.hpp"

namespace x3flow {
namespace {

template <class ReadText>
Scene loadWith(const std::filesystem::path& path, const LoadOptions& options, ReadText&& readText) {
  if (options.maxFileSize > LoadOptions::mostFileSize || options.maxDepth > LoadOptions::mostDepth ||
      options.maxNodes > LoadOptions::mostNodes) {
    throw Error("a limit in the load options is higher than it can be");
  }
  try {
    return Scene(std::make_shared<const Program>(assembleScene(readText(), path, options)));
  } catch (const std::bad_alloc&) {
    throw LoadError({path.string()}, "there is not enough memory for this scene");
  }
}

}  // namespace

Scene load(const std::filesystem::path& path, const LoadOptions& options) {
  return loadWith(path, options, [&] { return Text::read(path, options.maxFileSize); });
}

Scene loadText(std::string_view text, const std::filesystem::path& name, const LoadOptions& options) {
  return loadWith(name, options, [&] { return Text(text, name.string(), options.maxFileSize); });
}

std::shared_ptr<const NebulaClip> loadClip(const std::filesystem::path& path, const LoadOptions& options) {
  Library library(options);
  std::shared_ptr<const NebulaClip> clip =
      library.readFirst(Text::read(path, options.maxFileSize), path).clip;
  if (!clip) throw LoadError({path.string()}, "this is a scene, and no Nebula animation");
  return clip;
}

Scene emptyScene(const LoadOptions& options) { return loadText("#X3D V4.0 utf8\n", "scene", options); }

}  // namespace x3flow
