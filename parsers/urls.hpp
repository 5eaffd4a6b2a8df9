#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace x3flow {

/// The local file that a URL in `referrer` means, which need not exist. Nothing if it is not local.
std::optional<std::filesystem::path> localPathOf(std::string_view url, const std::filesystem::path& referrer);

/// What a `data:` URL holds, unless that is in base64 (RFC 2397).
std::optional<std::string> textOfDataUrl(std::string_view url);

/// What follows `#`.
std::string_view fragmentOf(std::string_view url);

}  // namespace x3flow
