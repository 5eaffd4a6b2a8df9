#pragma once

#include <x3flow/detail/scene_graph.hpp>
#include "parsers/text.hpp"

#include <x3flow/load.hpp>

namespace x3flow {

/// Reads a scene and the files that it refers to, expands it, and checks it.
SceneGraph assembleScene(Text text, const std::filesystem::path& path, const LoadOptions& options);

}  // namespace x3flow
