// Where the command's results and diagnostics go.
#pragma once

#include "analysis/atomic_file.hpp"

#include <x3flow/diagnostic.hpp>

#include <chrono>
#include <optional>
#include <vector>

namespace x3flow::command {

/// To standard error.
void report(const std::vector<Diagnostic>& diagnostics);

/// Throws Error if `output` is one of these files.
void refuseToOverwrite(const std::vector<std::string>& inputs, const std::string& output);

/// Standard output, or a file that takes the place of the old one only once it is complete.
class Output {
 public:
  /// An empty path means standard output.
  explicit Output(const std::filesystem::path& path = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  /// Append to this, and call drain() now and then.
  std::string& text() { return text_; }
  void drain() {
    if (text_.size() >= chunk) flush();
  }
  /// For a long run: tells a terminal how far it has come.
  void showProgress(double done, double total, std::string_view unit = "s") {
    if (showsProgress_) updateProgress(done, total, unit);
  }
  void finish();

 private:
  static constexpr std::size_t chunk = 1 << 16;

  void flush();
  void updateProgress(double done, double total, std::string_view unit);
  void clearProgress();

  std::optional<AtomicFile> file_;
  std::string text_;
  bool showsProgress_ = false;
  bool isProgressShown_ = false;
  std::chrono::steady_clock::time_point nextProgress_;
};

}  // namespace x3flow::command
