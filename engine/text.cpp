#include <x3flow/text.hpp>

#include "engine/images.hpp"

#include <fmt/compile.h>
#include <boost/locale/utf.hpp>

#include <charconv>
#include <cmath>

namespace x3flow {
namespace {

template <class Number>
void appendShortest(std::string& text, Number number) {
  std::array<char, 32> buffer;
  const char* end = fmt::format_to(buffer.data(), FMT_COMPILE("{}"), number);
  text.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
}

template <class Real>
void appendRounded(std::string& text, Real number, int digits) {
  std::array<char, 64> buffer;
  // Adding zero turns -0 into 0.
  const auto end =
      std::to_chars(buffer.begin(), buffer.end(), number + Real{0}, std::chars_format::general, digits);
  text.append(buffer.data(), end.ptr);
}

/// The same text in a third of the time, unless it has an exponent. A float times a power of ten up to 1e12
/// is exact in a double, so this too rounds only once.
void appendRoundedFloat(std::string& text, float number, int digits) {
  static constexpr std::array powers{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
  const double size = std::abs(number);
  const bool isPlain = size == 0 || (size >= 1e-4 && size < powers[digits] - 0.5);
  if (!isPlain) return appendRounded(text, number, digits);
  int decimals = size == 0 ? 0 : size < 1 ? digits + 3 : digits - 1;
  while (size * powers[decimals] >= powers[digits]) --decimals;
  auto rest = static_cast<std::uint32_t>(std::lrint(size * powers[decimals]));
  for (; decimals > 0 && rest % 10 == 0; rest /= 10) --decimals;

  std::array<char, 16> buffer;
  auto* first = buffer.end();
  for (; rest != 0 || decimals >= 0; rest /= 10) {
    *--first = static_cast<char>('0' + rest % 10);
    if (--decimals == 0) *--first = '.';
  }
  if (number < 0) *--first = '-';
  text.append(first, static_cast<std::size_t>(buffer.end() - first));
}

void appendQuoted(std::string& text, std::string_view string) {
  text += '"';
  for (const char c : string) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  text += '"';
}

struct Punctuation {
  std::string_view openList, betweenElements, closeList, openElement, betweenScalars, closeElement;
};

/// How many scalars the element at the start of `rest` has.
template <class S>
std::size_t elementSize(FieldType type, List<S> rest) {
  if constexpr (std::is_same_v<S, std::int32_t>) {
    if (singleOf(type) == FieldType::SFImage) return std::min<std::uint64_t>(sizeOfImage(rest), rest.size());
  }
  return widthOf(type);
}

template <class AppendScalar>
void appendElements(std::string& text, const Value& value, const Punctuation& marks,
                    const AppendScalar& append) {
  const FieldType type = value.type();
  const bool isTuple = widthOf(type) > 1 || singleOf(type) == FieldType::SFImage;
  // Marks are too short to be worth a call to append().
  const auto put = [&](std::string_view mark) {
    for (const char c : mark) text += c;
  };
  if (isMultiple(type)) put(marks.openList);
  visitScalar(type, [&]<class S>(std::type_identity<S>) {
    for (List<S> rest = value.view<S>(); !rest.empty();) {
      const std::size_t size = elementSize(type, rest);
      if (isTuple) put(marks.openElement);
      for (std::size_t i = 0; i < size; ++i) {
        if (i > 0) put(marks.betweenScalars);
        append(rest[i]);
      }
      if (isTuple) put(marks.closeElement);
      rest = rest.subspan(size);
      if (!rest.empty()) put(marks.betweenElements);
    }
  });
  if (isMultiple(type)) put(marks.closeList);
}

}  // namespace

void appendNumber(std::string& text, double number) { appendShortest(text, number); }

void appendClassic(std::string& text, const Value& value, const Scene* scene, int digits) {
  const Punctuation marks{"[", widthOf(value.type()) > 1 ? ", " : " ", "]", "", " ", ""};
  appendElements(text, value, marks, [&]<class S>(const S& scalar) {
    if constexpr (std::is_same_v<S, bool>) {
      text += scalar ? "TRUE" : "FALSE";
    } else if constexpr (std::is_same_v<S, std::string>) {
      appendQuoted(text, scalar);
    } else if constexpr (std::is_same_v<S, NodeId>) {
      text += scalar == NodeId::null || scene == nullptr ? "NULL" : "USE " + scene->name(scalar);
    } else if constexpr (std::is_same_v<S, float>) {
      digits > 0 ? appendRoundedFloat(text, scalar, std::min(digits, 9)) : appendShortest(text, scalar);
    } else if constexpr (std::is_same_v<S, double>) {
      digits > 0 ? appendRounded(text, scalar, std::min(digits + 4, 17)) : appendShortest(text, scalar);
    } else {
      appendShortest(text, scalar);
    }
  });
}

void appendPrintable(std::string& text, std::string_view raw) {
  for (const char c : raw) {
    if (static_cast<unsigned char>(c) >= ' ' && c != 0x7F) {
      text += c;
    } else {
      text += c == '\n' ? "\\n" : fmt::format("\\x{:02x}", c);
    }
  }
}

void appendBrief(std::string& text, const Value& value, const Scene* scene) {
  constexpr int digits = 6;
  const std::size_t start = text.size();
  if (value.size() <= briefElements || singleOf(value.type()) == FieldType::SFImage) {
    appendClassic(text, value, scene, digits);
  } else {
    visitScalar(value.type(), [&]<class S>(std::type_identity<S>) {
      appendClassic(text,
                    Value::of(value.view<S>().first(briefElements * widthOf(value.type())), value.type()),
                    scene, digits);
    });
    text.insert(text.size() - 1, fmt::format(" ... {} in all", value.size()));
  }
  if (scalarOf(value.type()) < Scalar::String) return;
  const std::string raw = text.substr(start);
  text.resize(start);
  appendPrintable(text, raw);
}

std::string brief(const Value& value, const Scene& scene) {
  std::string text;
  appendBrief(text, value, &scene);
  return text;
}

void appendJson(std::string& text, const Value& value, const Scene* scene) {
  appendElements(text, value, {"[", ",", "]", "[", ",", "]"}, [&]<class S>(const S& scalar) {
    if constexpr (std::is_same_v<S, bool>) {
      text += scalar ? "true" : "false";
    } else if constexpr (std::is_same_v<S, std::string>) {
      appendJson(text, scalar);
    } else if constexpr (std::is_same_v<S, NodeId>) {
      scalar == NodeId::null || scene == nullptr ? void(text += "null")
                                                 : appendJson(text, scene->name(scalar));
    } else {
      // Only a derived value can overflow, and JSON has no word for that.
      std::isfinite(scalar) ? appendShortest(text, scalar) : void(text += "null");
    }
  });
}

void appendJson(std::string& text, std::string_view string) {
  namespace utf = boost::locale::utf;
  text += '"';
  for (const char *at = string.data(), *end = at + string.size(); at != end;) {
    const char* start = at;
    const utf::code_point letter = utf::utf_traits<char>::decode(at, end);
    if (letter < ' ' || letter == utf::illegal || letter == utf::incomplete) {
      text += fmt::format("\\u{:04x}", static_cast<unsigned char>(*start));
      at = start + 1;
    } else {
      if (letter == '"' || letter == '\\') text += '\\';
      text.append(start, at);
    }
  }
  text += '"';
}

}  // namespace x3flow
