// One reader for each encoding. They know its syntax, and leave all meaning to the Builder.
// They and the importers may throw SyntaxError, which the Library locates.
#pragma once

#include "parsers/builder.hpp"

namespace x3flow {

void readClassic(std::string_view text, Builder& builder);
/// Makes UTF-8 of whatever encoding the text declares. Throws LoadError.
void decodeXml(Text& text, const std::string& file);
/// Parses in place.
void readXml(Text& text, Builder& builder);
void readJson(const Text& text, Builder& builder);

/// Ten times the version at the start of `text`, such as "3.3"; 0 if there is none.
inline int versionAt(std::string_view text) {
  const auto isDigit = [&](std::size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  return isDigit(0) ? (text[0] - '0') * 10 + (isDigit(2) ? text[2] - '0' : 0) : 0;
}

}  // namespace x3flow
