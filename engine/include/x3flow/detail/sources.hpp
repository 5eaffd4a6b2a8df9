// The files that a scene came from, and the warnings about them.
#pragma once

#include <x3flow/diagnostic.hpp>

#include <memory>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

namespace x3flow {

/// A location in its compact form: a byte of a file.
struct Place {
  std::uint32_t file = 0;
  std::uint32_t offset = 0;
};

/// Lines end with LF, CRLF or CR.
inline char lineEndingOf(std::string_view text) {
  return text.find('\n') == std::string_view::npos ? '\r' : '\n';
}
/// The offset of each line.
std::vector<std::uint32_t> lineStartsOf(std::string_view text);

class Sources {
 public:
  std::uint32_t add(std::string name, std::vector<std::uint32_t> lineStarts);
  /// Takes all the files and warnings of another, and returns what to add to its file numbers.
  std::uint32_t append(const Sources& other);
  [[nodiscard]] std::size_t count() const { return files_.size(); }
  [[nodiscard]] const std::string& name(std::uint32_t file) const { return files_[file].name; }
  [[nodiscard]] Location locate(Place place) const;

  /// Says each thing once, however often a PROTO or Inline repeats it.
  void warn(Problem problem, Place place, std::string message);
  [[noreturn]] void fail(Place place, std::string message) const;
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return warnings_; }
  /// Without its column.
  [[nodiscard]] Location lineOf(Place place) const;
  /// Puts the warnings in the order of the files.
  void sortWarnings();

  /// Searching every name for each of very many faults would take quadratic time.
  [[nodiscard]] bool worthSuggesting() const { return attempts_ < 100; }

 private:
  struct File {
    std::string name;
    /// Shared, since a scene is copied when an Inline changes.
    std::shared_ptr<const std::vector<std::uint32_t>> lineStarts;
  };

  std::vector<File> files_;
  std::vector<Diagnostic> warnings_;
  std::set<std::tuple<std::uint32_t, std::uint32_t, std::string>> said_;
  std::size_t attempts_ = 0;
};

}  // namespace x3flow
