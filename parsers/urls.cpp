#include "parsers/urls.hpp"

#include <algorithm>
#include <charconv>

namespace x3flow {
namespace {

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    const bool isEscape = text[i] == '%' && i + 2 < text.size() &&
                          std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0;
    decoded += isEscape ? static_cast<char>(byte) : text[i];
    if (isEscape) i += 2;
  }
  return decoded;
}

}  // namespace

std::optional<std::filesystem::path> localPathOf(std::string_view url,
                                                 const std::filesystem::path& referrer) {
  url = url.substr(0, url.find('#'));
  url.remove_prefix(std::min(url.find_first_not_of(" \t\r\n"), url.size()));
  url = url.substr(0, url.find_last_not_of(" \t\r\n") + 1);
  if (url.starts_with("file://localhost/")) {
    url.remove_prefix(std::string_view("file://localhost").size());
  } else if (url.starts_with("file:")) {
    url.remove_prefix(std::string_view(url.starts_with("file:///") ? "file://" : "file:").size());
  } else if (url.find(':') < url.find('/')) {
    return std::nullopt;
  }
  if (url.starts_with("//")) return std::nullopt;
  if (url.empty()) return referrer;

  std::string path(url);
  std::replace(path.begin(), path.end(), '\\', '/');
  // Authors write both `my%20file.wrl` and `100%25.wrl` for files with those very names.
  std::error_code missing;
  const std::filesystem::path written = referrer.parent_path() / path;
  return std::filesystem::exists(written, missing) ? written : referrer.parent_path() / percentDecoded(path);
}

std::optional<std::string> textOfDataUrl(std::string_view url) {
  const std::size_t comma = url.find(',');
  if (!url.starts_with("data:") || comma == std::string_view::npos ||
      url.substr(0, comma).ends_with(";base64"))
    return std::nullopt;
  return percentDecoded(url.substr(comma + 1));
}

std::string_view fragmentOf(std::string_view url) {
  const std::size_t hash = url.find('#');
  return hash == std::string_view::npos ? "" : url.substr(hash + 1);
}

}  // namespace x3flow
