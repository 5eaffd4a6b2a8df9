#include <x3flow/text.hpp>

#include <fmt/compile.h>
#include <boost/locale/utf.hpp>

#include <charconv>
#include <cmath>

namespace x3flow {
namespace {

template <class Number>
void appendShortest(std::string& text, Number number) {
  std::array<char, 32> buffer;
  text.append(buffer.data(), fmt::format_to(buffer.data(), FMT_COMPILE("{}"), number));
}

template <class Real>
void appendRounded(std::string& text, Real number, int digits) {
  std::array<char, 64> buffer;
  // Adding zero turns -0 into 0.
  const auto end =
      std::to_chars(buffer.begin(), buffer.end(), number + Real{0}, std::chars_format::general, digits);
  text.append(buffer.data(), end.ptr);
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
    if (singleOf(type) == FieldType::SFImage) {
      const auto side = [&](std::size_t i) {
        return i < rest.size() ? static_cast<std::size_t>(std::max(rest[i], 0)) : 0;
      };
      return std::min(3 + side(0) * side(1), rest.size());
    }
  }
  return widthOf(type);
}

template <class AppendScalar>
void appendElements(std::string& text, const Value& value, const Punctuation& marks,
                    const AppendScalar& append) {
  const FieldType type = value.type();
  const bool isTuple = widthOf(type) > 1 || singleOf(type) == FieldType::SFImage;
  if (isMultiple(type)) text += marks.openList;
  visitScalar(type, [&]<class S>(std::type_identity<S>) {
    for (List<S> rest = value.view<S>(); !rest.empty();) {
      const std::size_t size = elementSize(type, rest);
      if (isTuple) text += marks.openElement;
      for (std::size_t i = 0; i < size; ++i) {
        if (i > 0) text += marks.betweenScalars;
        append(rest[i]);
      }
      if (isTuple) text += marks.closeElement;
      rest = rest.subspan(size);
      if (!rest.empty()) text += marks.betweenElements;
    }
  });
  if (isMultiple(type)) text += marks.closeList;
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
      digits > 0 ? appendRounded(text, scalar, std::min(digits, 9)) : appendShortest(text, scalar);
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
