#include "analysis/atomic_file.hpp"

#include <x3flow/diagnostic.hpp>

#include <fmt/core.h>

#include <random>
#include <utility>

namespace x3flow {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const fs::path& path) : name_(path.string()) {
  std::error_code missing;
  const fs::file_status old = fs::status(path, missing);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    file_ = std::fopen(path.c_str(), "wb");
    if (file_ == nullptr) fail();
    return;
  }
  target_ = fs::is_symlink(path, missing) ? fs::weakly_canonical(path.parent_path() / fs::read_symlink(path))
                                          : path;
  std::random_device random;
  temporary_ = (target_.parent_path() / fmt::format(".x3flow-{:08x}{:08x}", random(), random())).string();
  file_ = std::fopen(temporary_.c_str(), "wbx");
  if (file_ == nullptr) fail();
  if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), missing);
}

AtomicFile::~AtomicFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void AtomicFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, std::generic_category().message(errno)));
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size() || std::fflush(file_) != 0) fail();
}

void AtomicFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

}  // namespace x3flow
