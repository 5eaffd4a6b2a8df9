// What the `channels` and `joints` of an HAnimMotion say, the lists that switch them off, and where it ends.
#pragma once

#include "engine/spelling.hpp"

#include <x3flow/types.hpp>

#include <charconv>
#include <vector>

namespace x3flow {

inline std::vector<std::string_view> wordsOf(std::string_view text) {
  constexpr std::string_view spaces = " ,\t\r\n";
  std::vector<std::string_view> words;
  for (auto start = text.find_first_not_of(spaces); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(spaces, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(spaces, end);
  }
  return words;
}

struct Channels {
  enum class Kind : std::uint8_t { position, rotation, other };
  struct Channel {
    std::uint32_t joint;
    Kind kind;
    std::uint8_t axis;
  };

  Channels() = default;
  /// One that is malformed has none, and says why in `fault`.
  explicit Channels(std::string_view text) {
    const std::vector<std::string_view> words = wordsOf(text);
    for (std::size_t i = 0; i < words.size() && fault.empty(); ++joints) {
      const std::string_view word = words[i++];
      std::size_t count = 0;
      if (std::from_chars(word.begin(), word.end(), count).ptr != word.end() || count > words.size() - i)
        fault = quote(word) + " is not the number of the channels that follow";
      for (; count > 0 && fault.empty(); --count) add(words[i++]);
    }
    if (!fault.empty()) all.clear();
  }

  std::vector<Channel> all;
  std::uint32_t joints = 0;
  std::string fault;

 private:
  void add(std::string_view word) {
    const std::string_view kind = word.substr(1);
    if (word.find_first_of("XYZ") != 0 || (kind != "position" && kind != "rotation" && kind != "scale"))
      fault = quote(word) + " is no channel";
    all.push_back({joints,
                   kind == "position"   ? Kind::position
                   : kind == "rotation" ? Kind::rotation
                                        : Kind::other,
                   static_cast<std::uint8_t>(word[0] - 'X')});
  }
};

/// An endFrame of 0 means the last.
inline std::int32_t endOfMotion(std::int32_t endFrame, std::int32_t lastFrame) {
  return endFrame <= 0 ? lastFrame : std::min(endFrame, lastFrame);
}

/// A missing entry means TRUE.
inline bool allows(List<bool> entries, std::size_t index) {
  return index >= entries.size() || entries[index];
}

}  // namespace x3flow
