#include "parsers/text.hpp"

#include <x3flow/detail/sources.hpp>
#include "engine/spelling.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>
#include <boost/locale/encoding_utf.hpp>

#include <array>
#include <cstring>
#include <utility>

namespace x3flow {

namespace {

LoadError tooLarge(const std::string& name, std::uint64_t maxSize) {
  return {{name},
          fmt::format("the file holds more than {} bytes; --max-file-size raises this limit", maxSize)};
}

}  // namespace

Text::Text(std::string_view bytes, const std::string& name, std::uint64_t maxSize) : size_(bytes.size()) {
  if (size_ > maxSize) throw tooLarge(name, maxSize);
  reserve(size_);
  std::copy(bytes.begin(), bytes.end(), bytes_.get());
  decode(name, maxSize);
}

void Text::Free::operator()(char* bytes) const {
  mappedSize != 0 ? void(munmap(bytes, mappedSize)) : std::free(bytes);
}

void Text::reserve(std::size_t capacity) {
  char* old = bytes_.release();
  // NOLINTNEXTLINE(clang-analyzer-optin.taint.TaintedAlloc): fill() keeps it within the limit
  char* grown = static_cast<char*>(std::realloc(old, capacity + padding));
  bytes_.reset(grown != nullptr ? grown : old);
  if (grown == nullptr) throw std::bad_alloc();
}

template <class Reader>
void Text::fill(std::size_t expected, const std::string& name, std::uint64_t maxSize, const Reader& read) {
  constexpr std::size_t smallest = 4096;
  for (std::size_t capacity = expected + 1;; capacity = std::max(capacity * 2, smallest)) {
    capacity = std::min<std::size_t>(capacity, maxSize + 1);
    reserve(capacity);
    size_ += read(bytes_.get() + size_, capacity - size_);
    if (size_ > maxSize) throw tooLarge(name, maxSize);
    if (size_ < capacity) return;
  }
}

Text Text::read(const std::filesystem::path& path, std::uint64_t maxSize) {
  const auto failure = [&](const std::string& message) { return LoadError({path.string()}, message); };
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) throw failure("this is a directory, not a file");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw failure("cannot open the file: " + std::generic_category().message(errno));
  const std::uintmax_t stored = std::filesystem::file_size(path, unknown);
  if (!unknown && stored > maxSize) throw tooLarge(path.string(), maxSize);

  Text text;
  constexpr std::size_t worthMapping = 1 << 20;
  std::array<char, nax2Magic.size()> magic{};
  if (!unknown && stored >= worthMapping && pread(fileno(file.get()), magic.data(), magic.size(), 0) > 0 &&
      nax2Magic == std::string_view(magic.data(), magic.size())) {
    void* mapped = mmap(nullptr, stored, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
    if (mapped == MAP_FAILED) throw failure("cannot map the file: " + std::generic_category().message(errno));
    text.bytes_ = {static_cast<char*>(mapped), Free{stored}};
    text.size_ = stored;
    return text;
  }
  text.fill(unknown ? 0 : stored, path.string(), maxSize, [&](char* to, std::size_t room) {
    const std::size_t count = std::fread(to, 1, room, file.get());
    if (std::ferror(file.get()) != 0)
      throw failure("cannot read the file: " + std::generic_category().message(errno));
    return count;
  });
  text.decode(path.string(), maxSize);
  return text;
}

void Text::inflate(const std::string& name, std::uint64_t maxSize) {
  const Text packed = std::exchange(*this, Text());
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.bytes_.get()),
                  .avail_in = static_cast<uInt>(packed.size_)};
  constexpr int gzipOnly = MAX_WBITS + 16;
  if (inflateInit2(&stream, gzipOnly) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  int status = Z_OK;
  fill(4 * packed.size_, name, maxSize, [&](char* to, std::size_t room) {
    stream.next_out = reinterpret_cast<Bytef*>(to);
    stream.avail_out = static_cast<uInt>(room);
    while (stream.avail_out > 0 && status == Z_OK) {
      status = ::inflate(&stream, Z_NO_FLUSH);
      // A file may hold several members, and padding after them.
      if (status == Z_STREAM_END && stream.avail_in > 0 && *stream.next_in == 0x1F)
        status = inflateReset(&stream);
    }
    return room - stream.avail_out;
  });
  if (status != Z_STREAM_END)
    throw LoadError({name},
                    status == Z_BUF_ERROR ? "the gzip data is cut short" : "the gzip data is damaged");
}

void Text::decode(const std::string& name, std::uint64_t maxSize) {
  if (view().starts_with("\x1F\x8B")) inflate(name, maxSize);
  const bool isBigEndian = view().starts_with("\xFE\xFF");
  if (isBigEndian || view().starts_with("\xFF\xFE")) {
    std::u16string units(size_ / 2, u'\0');
    const auto byte = [&](std::size_t i) {
      return unsigned{static_cast<unsigned char>(bytes_.get()[isBigEndian ? i : i ^ 1U])};
    };
    for (std::size_t i = 0; i < units.size(); ++i)
      units[i] = static_cast<char16_t>(byte(2 * i) << 8U | byte(2 * i + 1));
    assign(boost::locale::conv::utf_to_utf<char>(units), name);
  }
  std::memset(bytes_.get() + size_, 0, padding);
  if (view().starts_with("\xEF\xBB\xBF")) start_ = 3;
}

void Text::assign(std::string_view utf8, const std::string& name) {
  if (utf8.size() >= 0xFFFFFFFF) throw LoadError({name}, "the file is too large");
  reserve(utf8.size());
  size_ = utf8.copy(bytes_.get(), utf8.size());
  std::memset(bytes_.get() + size_, 0, padding);
}

void Text::transcode(const std::string& encoding, const std::string& name) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw LoadError({name, 1, 1},
                    "the encoding " + quote(encoding) + " is not known; save the file as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string utf8;
  std::array<char, 4096> piece{};
  char* from = data();
  for (std::size_t left = view().size(); left > 0;) {
    char* to = piece.data();
    std::size_t room = piece.size();
    const bool isStuck =
        iconv(opened, &from, &left, &to, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
    utf8.append(piece.data(), to);
    if (!isStuck) continue;
    Sources sources;
    sources.fail({sources.add(name, lineStartsOf(utf8)), static_cast<std::uint32_t>(utf8.size())},
                 "this is no character of " + quote(encoding) + ", the encoding that the file declares");
  }
  assign(utf8, name);
}

std::string asUtf8(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  std::string text;
  text.reserve(bytes.size());
  for (const char *at = bytes.data(), *end = at + bytes.size(); at != end;) {
    const char* start = at;
    utf::code_point letter = utf::utf_traits<char>::decode(at, end);
    if (letter == utf::illegal || letter == utf::incomplete) {
      letter = static_cast<unsigned char>(*start);
      at = start + 1;
    }
    utf::utf_traits<char>::encode(letter, std::back_inserter(text));
  }
  return text;
}

}  // namespace x3flow
