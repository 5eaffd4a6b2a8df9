#include "engine/scanner.hpp"

#include "engine/images.hpp"
#include "engine/spelling.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

namespace x3flow {
namespace {

enum class Letter : std::uint8_t { word, dot, punctuation, space };

constexpr std::array<Letter, 256> letters = [] {
  std::array<Letter, 256> table{};
  for (std::size_t c = 0; c <= ' '; ++c) table[c] = Letter::space;
  table[','] = Letter::space;
  table['.'] = Letter::dot;
  for (const unsigned char c : std::string_view("\"#[]{}")) table[c] = Letter::punctuation;
  return table;
}();

Letter letterOf(char c) { return letters[static_cast<unsigned char>(c)]; }

}  // namespace

Scanner::Scanner(std::string_view text, Complaint complain) : complain_(std::move(complain)) { reset(text); }

void Scanner::reset(std::string_view text) {
  text_ = text;
  at_ = text.data();
}

std::size_t Scanner::offset() {
  const char* at = at_;
  for (const char* const last = end(); at != last; ++at) {
    if (letterOf(*at) == Letter::space) continue;
    if (*at != '#') break;
    while (at + 1 != last && at[1] != '\n' && at[1] != '\r') ++at;
  }
  at_ = at;
  return static_cast<std::size_t>(at - text_.data());
}

bool Scanner::take(char punctuation) {
  if (peek() != punctuation) return false;
  ++at_;
  return true;
}

void Scanner::expect(char punctuation) {
  if (!take(punctuation)) unexpected(quote({&punctuation, 1}));
}

std::string_view Scanner::peekWord() {
  offset();
  return {at_, std::find_if(at_, end(), [](char c) { return letterOf(c) != Letter::word; })};
}

bool Scanner::take(std::string_view keyword) {
  if (peek() != keyword[0] || peekWord() != keyword) return false;
  at_ += keyword.size();
  return true;
}

std::string_view Scanner::word(std::string_view what) {
  const std::string_view found = peekWord();
  if (found.empty()) unexpected(what);
  at_ += found.size();
  return found;
}

std::string_view Scanner::token() {
  offset();
  const std::string_view found(at_,
                               std::find_if(at_, end(), [](char c) { return letterOf(c) > Letter::dot; }));
  at_ += found.size();
  return found;
}

std::string Scanner::string() {
  std::string text;
  if (!scan(text)) unexpected("a string in double quotes");
  return text;
}

void Scanner::unexpected(std::string_view what) {
  const std::size_t start = offset();
  const bool ended = atEnd();
  const std::string_view found = token();
  const std::string shown = ended ? "the end" : quote(found.empty() ? text_.substr(start, 1) : found);
  throw SyntaxError(start, "expected " + std::string(what) + ", found " + shown);
}

void Scanner::complain(std::size_t offset, std::string message) {
  if (!complain_) throw SyntaxError(offset, std::move(message));
  complain_(offset, std::move(message));
}

void Scanner::rejectNumber(const char* end, std::string_view why) {
  if (!illegal_) complain(offset(), quote({at_, end}) + std::string(why));
  illegal_ = true;
}

bool Scanner::scan(std::uint8_t& truth) {
  truth = static_cast<std::uint8_t>(take("TRUE") || take("true") || take("True") || take("1"));
  return truth != 0 || take("FALSE") || take("false") || take("False") || take("0");
}

bool Scanner::scan(std::int32_t& integer) {
  if (atEnd()) return false;
  const bool negative = *at_ == '-';
  const char* digits = at_ + (negative || *at_ == '+' ? 1 : 0);
  const bool hexadecimal = end() - digits > 2 && digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
  std::uint32_t magnitude = 0;
  auto [after, error] = hexadecimal ? std::from_chars(digits + 2, end(), magnitude, 16)
                                    : std::from_chars(digits, end(), magnitude);
  if (error == std::errc::invalid_argument) return false;
  if (after != end() && *after == '.') {  // exporters write 3.0 for 3
    after = std::find_if(after + 1, end(), [](char c) { return c != '0'; });
  }
  if (after != end() && letterOf(*after) <= Letter::dot) return false;
  // Pixels use all 32 bits, so unsigned values wrap.
  if (error != std::errc() || (negative && magnitude > 0x80000000U))
    rejectNumber(after, " does not fit in 32 bits");
  integer = static_cast<std::int32_t>(negative ? 0U - magnitude : magnitude);
  at_ = after;
  return true;
}

template <class Real>
bool Scanner::scanReal(Real& number) {
  if (atEnd()) return false;
  const auto [after, error] = fast_float::from_chars(at_ + (*at_ == '+' ? 1 : 0), end(), number);
  if (error == std::errc::invalid_argument) return false;
  // A sign may follow without a space, as in "1-2", which some exporters write.
  if (after != end() && letterOf(*after) <= Letter::dot && *after != '-' && *after != '+') return false;
  if (!std::isfinite(number)) rejectNumber(after, " is not a finite number");
  at_ = after;
  return true;
}

bool Scanner::scan(std::string& text) {
  const std::size_t start = offset();
  if (!take('"')) return false;
  text.clear();
  for (; at_ != end() && *at_ != '"'; ++at_) {
    const char next = at_ + 1 == end() ? '\0' : at_[1];
    const bool escape = *at_ == '\\' && (next == '"' || next == '\\');
    if (escape || (*at_ == '\r' && next == '\n')) ++at_;
    text += *at_;
  }
  if (at_ == end()) throw SyntaxError(start, "this string has no closing quote");
  ++at_;
  return true;
}

template <class S>
bool Scanner::isComplete(FieldType type, const std::vector<S>& scalars) const {
  if constexpr (std::is_same_v<S, std::int32_t>) {
    if (singleOf(type) == FieldType::SFImage) return !scalars.empty() && areWholeImages(type, scalars);
  }
  return isMultiple(type) ? !scalars.empty() && scalars.size() % widthOf(type) == 0
                          : scalars.size() == widthOf(type);
}

template <class S>
std::optional<Value> Scanner::readAs(FieldType type, Extent extent) {
  using Scanned = std::conditional_t<std::is_same_v<S, bool>, std::uint8_t, S>;
  auto& scalars = std::get<std::vector<Scanned>>(buffers_);
  scalars.clear();
  illegal_ = false;
  const std::size_t start = offset();
  const auto wrongToken = [&] { unexpected("a value of type " + nameOf(type)); };

  Scanned scalar{};
  const bool isImage = singleOf(type) == FieldType::SFImage;
  // A list needs no brackets for one element, and some exporters leave them out for more.
  if (extent == Extent::element && !isList(type)) {
    while (scalars.size() < widthOf(type)) {
      if (!scan(scalar)) wrongToken();
      scalars.push_back(scalar);
    }
  } else {
    while (scan(scalar)) scalars.push_back(scalar);
    if (extent == Extent::brackets ? !take(']') : extent == Extent::rest ? !atEnd() : scalars.empty())
      wrongToken();
  }

  if (!isComplete(type, scalars) && !(isMultiple(type) && scalars.empty())) {
    if (isImage) {
      complain(start, "the number of pixels is not the image's width times its height");
      return std::nullopt;
    }
    if (!isMultiple(type)) {
      complain(start, nameOf(type) + " takes " + std::to_string(widthOf(type)) +
                          (widthOf(type) == 1 ? " value, not " : " numbers, not ") +
                          std::to_string(scalars.size()));
      return std::nullopt;
    }
    complain(start, "the last element of this " + nameOf(type) + " is incomplete");
    scalars.resize(scalars.size() - scalars.size() % widthOf(type));
  }
  if (illegal_) return std::nullopt;
  Value value;
  std::move(scalars.begin(), scalars.end(), value.overwrite<S>(type, scalars.size()).begin());
  return value;
}

std::optional<Value> Scanner::read(FieldType type, Extent extent) {
  return visitScalar(type, [&]<class S>(std::type_identity<S>) -> std::optional<Value> {
    if constexpr (std::is_same_v<S, NodeId>) {
      unexpected("a node");
    } else {
      return readAs<S>(type, extent);
    }
  });
}

std::optional<Value> Scanner::value(FieldType type) {
  return read(type, take('[') ? Extent::brackets : Extent::element);
}

std::optional<Value> Scanner::rest(FieldType type) { return read(type, Extent::rest); }

}  // namespace x3flow
