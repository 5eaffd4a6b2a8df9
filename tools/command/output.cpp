#include "tools/command/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <utility>

namespace x3flow::command {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::atomic<const char*> unfinishedFile = nullptr;

void removeUnfinishedFile(int signal) {
  if (const char* path = unfinishedFile.load()) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void report(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += toString(diagnostic) + '\n';
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void refuseToOverwrite(const std::vector<std::string>& inputs, const std::string& output) {
  std::error_code missing;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(input, missing) && fs::equivalent(input, output, missing)) {
      throw Error("the output would overwrite the input " + input);
    }
  }
}

Output::Output(const fs::path& path)
    : showsProgress_(isatty(STDERR_FILENO) != 0), nextProgress_(std::chrono::steady_clock::now() + 500ms) {
  if (path.empty() || path == "-" || path == "/dev/stdout") return;
  unfinishedFile = file_.emplace(path).temporary().c_str();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
    if (std::signal(signal, removeUnfinishedFile) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

Output::~Output() {
  clearProgress();
  if (file_) unfinishedFile = nullptr;
}

void Output::flush() {
  if (file_) {
    file_->write(text_);
  } else if (!text_.empty()) {
    if (isProgressShown_ && isatty(STDOUT_FILENO) != 0) clearProgress();
    if (std::fwrite(text_.data(), 1, text_.size(), stdout) != text_.size() || std::fflush(stdout) != 0) {
      throw Error("cannot write standard output: " + std::generic_category().message(errno));
    }
  }
  text_.clear();
}

void Output::finish() {
  flush();
  clearProgress();
  if (file_) file_->commit();
}

void Output::updateProgress(double done, double total, std::string_view unit) {
  const auto now = std::chrono::steady_clock::now();
  if (now < nextProgress_) return;
  nextProgress_ = now + 200ms;
  flush();
  fmt::print(stderr, "\r{:.0f} of {} {} ({:.0f}%)\x1B[K", done, total, unit,
             total > 0 ? 100 * done / total : 100);
  isProgressShown_ = true;
}

void Output::clearProgress() {
  if (std::exchange(isProgressShown_, false)) std::fputs("\r\x1B[K", stderr);
}

}  // namespace x3flow::command
