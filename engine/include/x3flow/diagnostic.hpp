// What x3flow says about a file, and the exceptions that it throws.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace x3flow {

/// Lines and columns count from 1, columns in bytes of UTF-8. Line 0 means the file as a whole.
struct Location {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool operator==(const Location&) const = default;
};

/// An error stops the load. The kinds up to `overflow` are warnings, those up to `skinWeights` come from
/// check(), and `leftOut` from an export.
enum class Problem : std::uint8_t {
  error,
  unknownNode,
  unknownField,
  unknownName,
  brokenRoute,
  missingFile,
  illegalValue,
  valueOnEvent,
  outOfRange,
  keyMismatch,
  reusedName,
  unsharedSkin,
  noBehaviour,
  overflow,
  undriven,
  neverStarts,
  leadsNowhere,
  race,
  cycle,
  script,
  skinWeights,
  leftOut,
};

/// Such as `broken-route`.
std::string_view nameOf(Problem problem);
/// Throws Error, with the nearest valid name.
Problem problemNamed(std::string_view name);

struct Diagnostic {
  Problem problem = Problem::error;
  Location location;
  std::string message;
};

/// Control characters become `?`, so that a file's text cannot command a terminal or start a line.
std::string printable(std::string text);
/// `file:line:column`, as far as those are known.
std::string toString(const Location& location);
/// `file:line:column: error|warning: message`
std::string toString(const Diagnostic& diagnostic);

/// Any misuse of the library: an unknown name, a wrong type, time that goes backwards.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file that cannot be read.
class LoadError : public Error {
 public:
  LoadError(Location location, std::string message);
  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

}  // namespace x3flow
