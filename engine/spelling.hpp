// Helpers for messages that quote a user's words.
#pragma once

#include <string>
#include <string_view>

namespace x3flow {

/// Finds the valid name nearest to a misspelt one.
class Spelling {
 public:
  explicit Spelling(std::string_view written);
  void consider(std::string_view candidate);
  /// "; did you mean NAME?", or nothing if no candidate was near.
  [[nodiscard]] std::string hint() const;

 private:
  std::string_view written_;
  std::string best_;
  std::size_t distance_;
};

/// Whether a byte of UTF-8 is the first of its character.
inline bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

/// `'text'`, shortened if it is long.
std::string quote(std::string_view text);

}  // namespace x3flow
