#include <x3flow/diagnostic.hpp>

#include "engine/spelling.hpp"

#include <algorithm>
#include <array>

namespace x3flow {
namespace {

constexpr std::array<std::string_view, static_cast<std::size_t>(Problem::leftOut) + 1> problemNames{
    "error",         "unknown-node",   "unknown-field", "unknown-name", "broken-route",  "missing-file",
    "illegal-value", "value-on-event", "out-of-range",  "key-mismatch", "reused-name",   "unshared-skin",
    "no-behaviour",  "overflow",       "undriven",      "never-starts", "leads-nowhere", "race",
    "cycle",         "script",         "skin-weights",  "left-out"};

}  // namespace

std::string_view nameOf(Problem problem) { return problemNames.at(static_cast<std::size_t>(problem)); }

Problem problemNamed(std::string_view name) {
  Spelling spelling(name);
  for (std::size_t i = 1; i < problemNames.size(); ++i) {
    if (problemNames[i] == name) return Problem(i);
    spelling.consider(problemNames[i]);
  }
  const std::string hint = spelling.hint();
  throw Error(quote(name) + " names no kind of warning" + (hint.empty() ? ", such as broken-route" : hint));
}

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}

std::string toString(const Location& location) {
  std::string text = location.file;
  if (location.line != 0) text += ':' + std::to_string(location.line);
  if (location.line != 0 && location.column != 0) text += ':' + std::to_string(location.column);
  return text;
}

std::string toString(const Diagnostic& diagnostic) {
  return printable(toString(diagnostic.location) +
                   (diagnostic.problem == Problem::error ? ": error: " : ": warning: ") + diagnostic.message);
}

LoadError::LoadError(Location location, std::string message)
    : Error(toString(Diagnostic{Problem::error, location, message})),
      diagnostic_{Problem::error, std::move(location), std::move(message)} {}

}  // namespace x3flow
