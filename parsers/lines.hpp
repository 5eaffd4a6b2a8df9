// What events files, test files and traces share: lines of times, names and Classic values.
#pragma once

#include "engine/scanner.hpp"

#include <x3flow/world.hpp>

namespace x3flow {

/// `T`, or `T1..T2`.
struct Span {
  double from = 0;
  double to = 0;
};

/// Moves through the lines of a text that are not blank.
class Line {
 public:
  /// Both must outlive it.
  Line(std::string_view text, const std::string& file);

  /// Calls `read` on the next line, if there is one. What that throws becomes a LoadError; an Error is
  /// located at the last name that was read.
  template <class Reader>
  bool readNext(Reader&& read) {
    if (!advance()) return false;
    try {
      read(*this);
    } catch (...) {
      rethrowLocated();
    }
    return true;
  }
  template <class Reader>
  static void forEach(std::string_view text, const std::string& file, Reader&& read) {
    for (Line line(text, file); line.readNext(read);) {
    }
  }

  /// For a text that is no file: all of it is one line, which `read` must use up.
  template <class Reader>
  static auto readWhole(std::string_view text, const std::string& name, Reader&& read) {
    Line line("", name);
    line.in.reset(line.text_ = text);
    try {
      auto result = read(line);
      line.expectEnd();
      return result;
    } catch (...) {
      line.rethrowLocated();
    }
  }

  [[nodiscard]] Location location() const { return {file_, number_}; }
  [[nodiscard]] std::uint32_t number() const { return number_; }

  [[nodiscard]] bool startsWithWord();
  /// The keyword, only if a space or the end follows it.
  bool take(std::string_view keyword);
  Span span();
  /// A word, or a quoted string. `what` names it for the error.
  std::string name(std::string_view what);
  /// Likewise, as it is written.
  std::string_view rawName(std::string_view what);
  /// All that is left, without taking it.
  std::string_view rest();
  /// All that is left before a comment, which may hold spaces and backslashes without quotes.
  std::string path();
  template <class T>
  T get() {
    return in.value(typeOf<T>).value().template as<T>();
  }
  /// Up to the end, or to `within`. Nothing for `now`.
  std::optional<Value> value(FieldType type, const World& world);
  /// As a scene has it: a list of more than one is in brackets.
  Value fixedValue(FieldType type, const World& world);
  void expectEnd();

  Scanner in;

 private:
  bool advance();
  [[noreturn]] void rethrowLocated() const;
  double timeAt(std::size_t offset, std::string_view word);
  Value nodes(FieldType type, const World& world, bool takesAll);

  const std::string& file_;
  std::string_view unread_;
  char ending_;
  std::string_view text_;
  std::uint32_t number_ = 0;
  std::size_t nameAt_ = 0;
  Scanner times_;
};

}  // namespace x3flow
