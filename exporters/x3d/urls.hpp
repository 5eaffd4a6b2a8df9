// URLs that mean the same from the folder of the export.
#pragma once

#include "parsers/document.hpp"

#include <filesystem>

namespace x3flow::x3d {

/// What a field's strings lead to.
enum class Target : std::uint8_t { nothing, file, scene, clip };

/// For an instance's field, that follows IS through `body`, which may be null.
Target targetOf(const NodeType& type, FieldIndex field, const Body* body);

/// A URL that `referrer` wrote, for a file in `folder`. Both paths are canonical. Only a relative one
/// changes.
std::string rebased(const std::string& url, const std::filesystem::path& referrer,
                    const std::filesystem::path& folder);

std::string dataUrl(std::string_view mediaType, std::string_view text);

}  // namespace x3flow::x3d
