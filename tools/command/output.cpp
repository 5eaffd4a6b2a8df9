#include "tools/command/output.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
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

mode_t permissionsFor(const fs::path& target) {
  struct stat old {};
  if (stat(target.c_str(), &old) == 0) return old.st_mode & 0777U;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

}  // namespace

void report(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += toString(diagnostic) + '\n';
  std::fwrite(text.data(), 1, text.size(), stderr);
}

Output::Output(const fs::path& path)
    : showsProgress_(isatty(STDERR_FILENO) != 0), nextProgress_(std::chrono::steady_clock::now() + 500ms) {
  if (path.empty() || path == "-" || path == "/dev/stdout") return;
  name_ = path.string();
  std::error_code missing;
  if (fs::exists(path, missing) && !fs::is_regular_file(path, missing)) {
    // A device or a pipe cannot be replaced.
    file_ = std::fopen(path.c_str(), "wb");
    if (file_ == nullptr) fail();
    return;
  }
  target_ = fs::is_symlink(path, missing) ? fs::weakly_canonical(path.parent_path() / fs::read_symlink(path))
                                          : path;
  temporary_ = (target_.parent_path() / ".x3flow-XXXXXX").string();
  const int descriptor = mkstemp(temporary_.data());
  if (descriptor < 0) fail();
  unfinishedFile = temporary_.c_str();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
    if (std::signal(signal, removeUnfinishedFile) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  fchmod(descriptor, permissionsFor(target_));
  file_ = fdopen(descriptor, "wb");
}

Output::~Output() {
  clearProgress();
  if (file_ != stdout && file_ != nullptr) std::fclose(file_);
  if (const char* path = unfinishedFile.exchange(nullptr)) unlink(path);
}

void Output::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, std::generic_category().message(errno)));
}

void Output::flush() {
  if (text_.empty()) return;
  if (file_ == stdout && isProgressShown_ && isatty(STDOUT_FILENO) != 0) clearProgress();
  if (std::fwrite(text_.data(), 1, text_.size(), file_) != text_.size() || std::fflush(file_) != 0) fail();
  text_.clear();
}

void Output::finish() {
  flush();
  clearProgress();
  if (temporary_.empty()) return;
  if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0)
    fail();
  unfinishedFile = nullptr;
}

void Output::updateProgress(double done, double total) {
  const auto now = std::chrono::steady_clock::now();
  if (now < nextProgress_) return;
  nextProgress_ = now + 200ms;
  flush();
  fmt::print(stderr, "\r{:.1f} of {} s ({:.0f}%)\x1B[K", done, total, total > 0 ? 100 * done / total : 100);
  isProgressShown_ = true;
}

void Output::clearProgress() {
  if (std::exchange(isProgressShown_, false)) std::fputs("\r\x1B[K", stderr);
}

}  // namespace x3flow::command
