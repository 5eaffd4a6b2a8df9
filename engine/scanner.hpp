// Reads the words and field values of Classic VRML syntax, which XML attributes and events files share.
#pragma once

#include <x3flow/value.hpp>

#include <functional>
#include <tuple>
#include <vector>

namespace x3flow {

struct SyntaxError : std::exception {
  SyntaxError(std::size_t at, std::string text) : offset(at), message(std::move(text)) {}
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  std::size_t offset;
  std::string message;
};

/// Skips white space, commas and comments before everything that it reads. Throws SyntaxError.
class Scanner {
 public:
  /// Told of a value that is well formed but illegal. Without one, that is a SyntaxError too.
  using Complaint = std::function<void(std::size_t offset, std::string message)>;

  explicit Scanner(std::string_view text = {}, Complaint complain = {});
  /// Starts on another text, and keeps the buffers.
  void reset(std::string_view text);

  /// Where the next token starts.
  std::size_t offset();
  /// Where the last one ended.
  [[nodiscard]] std::size_t position() const { return static_cast<std::size_t>(at_ - text_.data()); }
  void seek(std::size_t offset) { at_ = text_.data() + offset; }
  bool atEnd() { return offset() == text_.size(); }
  /// The next token's first character, or 0 at the end.
  char peek() { return atEnd() ? '\0' : *at_; }
  bool take(char punctuation);
  void expect(char punctuation);

  /// The name or keyword that comes next, or nothing.
  std::string_view peekWord();
  bool take(std::string_view keyword);
  /// `what` names the thing expected, for the error.
  std::string_view word(std::string_view what);
  /// Everything up to the next space or bracket.
  std::string_view token();
  std::string string();

  /// One value of any type but SFNode and MFNode. Nothing, after a complaint, if it is illegal.
  std::optional<Value> value(FieldType type);
  /// The rest of the text as one value, without brackets.
  std::optional<Value> rest(FieldType type);

  [[noreturn]] void unexpected(std::string_view what);

 private:
  enum class Extent : std::uint8_t { element, brackets, rest };

  std::optional<Value> read(FieldType type, Extent extent);
  template <class S>
  std::optional<Value> readAs(FieldType type, Extent extent);
  template <class S>
  bool isComplete(FieldType type, const std::vector<S>& scalars) const;
  bool scan(std::uint8_t& truth);
  bool scan(std::int32_t& integer);
  bool scan(float& number) { return scanReal(number); }
  bool scan(double& number) { return scanReal(number); }
  bool scan(std::string& text);
  template <class Real>
  bool scanReal(Real& number);
  void rejectNumber(const char* end, std::string_view why);
  void complain(std::size_t offset, std::string message);
  [[nodiscard]] const char* end() const { return text_.data() + text_.size(); }

  std::string_view text_;
  const char* at_ = nullptr;
  Complaint complain_;
  bool illegal_ = false;
  std::tuple<std::vector<std::uint8_t>, std::vector<std::int32_t>, std::vector<float>, std::vector<double>,
             std::vector<std::string>>
      buffers_;
};

}  // namespace x3flow
