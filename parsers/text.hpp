// A file's contents as UTF-8.
#pragma once

#include <x3flow/diagnostic.hpp>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string_view>

namespace x3flow {

class Text {
 public:
  /// There is room for this many bytes after the end, which vector parsers may read.
  static constexpr std::size_t padding = 64;

  /// A large file that starts so is mapped, since its keys are used where they lie.
  static constexpr std::string_view nax2Magic = "2XAN";

  /// Both decompress gzip, and throw LoadError.
  static Text read(const std::filesystem::path& path, std::uint64_t maxSize);
  Text(std::string_view bytes, const std::string& name, std::uint64_t maxSize);

  /// Without any byte-order mark.
  [[nodiscard]] std::string_view view() const { return {bytes_.get() + start_, size_ - start_}; }
  char* data() { return bytes_.get() + start_; }
  /// A mark outranks whatever encoding the text declares.
  [[nodiscard]] bool hadByteOrderMark() const { return start_ > 0; }
  /// From an encoding by its IANA name. Throws LoadError.
  void transcode(const std::string& encoding, const std::string& name);

 private:
  struct Free {
    void operator()(char* bytes) const;

    std::size_t mappedSize;
  };

  Text() = default;
  void reserve(std::size_t capacity);
  /// Calls `read(destination, room)`, which returns a count, until that leaves room.
  template <class Reader>
  void fill(std::size_t expected, const std::string& name, std::uint64_t maxSize, const Reader& read);
  void assign(std::string_view utf8, const std::string& name);
  void inflate(const std::string& name, std::uint64_t maxSize);
  void decode(const std::string& name, std::uint64_t maxSize);

  /// From realloc, which grows a large block without copying it.
  std::unique_ptr<char, Free> bytes_;
  std::size_t size_ = 0;
  std::size_t start_ = 0;
};

/// Bytes that are not UTF-8 are taken for Latin-1.
std::string asUtf8(std::string_view bytes);

}  // namespace x3flow
