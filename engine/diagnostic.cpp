#include <x3flow/diagnostic.hpp>

#include <algorithm>

namespace x3flow {

std::string toString(const Location& location) {
  if (location.line == 0) return location.file;
  return location.file + ':' + std::to_string(location.line) + ':' + std::to_string(location.column);
}

std::string toString(const Diagnostic& diagnostic) {
  std::string text = toString(diagnostic.location) +
                     (diagnostic.problem == Problem::error ? ": error: " : ": warning: ") +
                     diagnostic.message;
  // Messages quote files, whose control characters must not reach a terminal or start a line.
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}

LoadError::LoadError(Location location, std::string message)
    : Error(toString(Diagnostic{Problem::error, location, message})),
      diagnostic_{Problem::error, std::move(location), std::move(message)} {}

}  // namespace x3flow
