#include "parsers/text.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <boost/locale/encoding_utf.hpp>

#include <cstring>

namespace x3flow {

Text::Text(std::string_view bytes, const std::string& name) : size_(bytes.size()) {
  reserve(size_);
  std::copy(bytes.begin(), bytes.end(), bytes_.get());
  decode(name);
}

void Text::reserve(std::size_t capacity) {
  char* old = bytes_.release();
  char* grown = static_cast<char*>(std::realloc(old, capacity + padding));
  bytes_.reset(grown != nullptr ? grown : old);
  if (grown == nullptr) throw std::bad_alloc();
}

LoadError Text::tooLarge(const std::filesystem::path& path, std::uint64_t maxSize) {
  return {{path.string()},
          fmt::format("the file holds more than {} bytes; --max-file-size raises this limit", maxSize)};
}

Text Text::read(const std::filesystem::path& path, std::uint64_t maxSize) {
  const auto failure = [&](const std::string& message) { return LoadError({path.string()}, message); };
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) throw failure("this is a directory, not a file");
  // zlib reads a file that is not compressed as it is.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw failure("cannot open the file: " + std::generic_category().message(errno));
  const std::uintmax_t stored = std::filesystem::file_size(path, unknown);
  if (!unknown && stored > maxSize && gzdirect(file.get()) != 0) throw tooLarge(path, maxSize);

  Text text;
  constexpr std::size_t smallest = 4096;
  for (std::size_t capacity = unknown ? smallest : stored + 1;; capacity = std::max(capacity * 2, smallest)) {
    capacity = std::min<std::size_t>(capacity, maxSize + 1);
    text.reserve(capacity);
    text.size_ += gzfread(text.bytes_.get() + text.size_, 1, capacity - text.size_, file.get());
    if (text.size_ > maxSize) throw tooLarge(path, maxSize);
    if (text.size_ < capacity) break;
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) throw failure("cannot read the file: " + std::generic_category().message(errno));
  if (status != Z_OK)
    throw failure(status == Z_BUF_ERROR ? "the gzip data is cut short" : "the gzip data is damaged");
  text.decode(path.string());
  return text;
}

void Text::decode(const std::string& name) {
  const bool isBigEndian = view().starts_with("\xFE\xFF");
  if (isBigEndian || view().starts_with("\xFF\xFE")) {
    std::u16string units(size_ / 2, u'\0');
    const auto byte = [&](std::size_t i) {
      return unsigned{static_cast<unsigned char>(bytes_.get()[isBigEndian ? i : i ^ 1U])};
    };
    for (std::size_t i = 0; i < units.size(); ++i)
      units[i] = static_cast<char16_t>(byte(2 * i) << 8U | byte(2 * i + 1));
    const std::string utf8 = boost::locale::conv::utf_to_utf<char>(units);
    if (utf8.size() >= 0xFFFFFFFF) throw LoadError({name}, "the file is too large");
    reserve(utf8.size());
    size_ = utf8.copy(bytes_.get(), utf8.size());
  }
  std::memset(bytes_.get() + size_, 0, padding);
  if (view().starts_with("\xEF\xBB\xBF")) start_ = 3;
}

}  // namespace x3flow
