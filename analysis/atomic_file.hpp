// A file that takes the place of the old one only once it is complete.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace x3flow {

/// Throws Error, naming the file and the cause.
class AtomicFile {
 public:
  /// A link is followed, and the old file's permissions are kept. A device or a pipe is written directly.
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();
  /// What there is to remove if the process dies; empty if nothing.
  [[nodiscard]] const std::string& temporary() const { return temporary_; }

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path target_;
  std::string temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace x3flow
