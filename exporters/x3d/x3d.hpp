// A scene with its ROUTEs, as an X3D file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <x3flow/load.hpp>
#include <x3flow/playback.hpp>

#include "exporters/exported.hpp"

namespace x3flow {

struct X3dOptions {
  enum class Encoding : std::uint8_t { xml, classic };

  Encoding encoding = Encoding::xml;
  /// Where the file will lie, which is where its relative URLs start from.
  std::filesystem::path destination;
  /// As it stands after the first frame at or after this time; without one, as it was loaded.
  std::optional<double> at;
  /// Those that the scene was loaded with.
  LoadOptions load;
};

/// The playback has its events, and has not yet run.
Exported toX3d(Playback& playback, const X3dOptions& options = {});

}  // namespace x3flow
