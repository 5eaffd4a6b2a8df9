// The syntax of Motion Machine.
#include "parsers/importers/figure.hpp"

#include "engine/scanner.hpp"
#include "engine/spelling.hpp"
#include "parsers/importers/importers.hpp"

namespace x3flow {
namespace {

using Statement = Figure::Statement;
using Kind = Statement::Kind;

constexpr std::array<std::string_view, 9> keywords{
    "translate",      "translate-initial", "translate-animate", "rotate",
    "rotate-initial", "rotate-animate",    "drawBox",           "scheme",
    "interpolation"};

class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) { advance(); }

  /// Empty at the end.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(token_.data() - text_.data()); }
  /// The last one with a line to itself since the token before.
  [[nodiscard]] std::string_view comment() const { return comment_; }
  std::string_view take() {
    const std::string_view taken = token_;
    advance();
    return taken;
  }

  [[nodiscard]] bool atNumber() const { return token_.find_first_of("0123456789+-.") == 0; }
  float number() {
    if (!atNumber()) unexpected("a number");
    try {
      numbers_.reset(token_);
      const auto number = numbers_.rest(FieldType::SFFloat).value().as<float>();
      advance();
      return number;
    } catch (const SyntaxError&) {
      unexpected("a number");
    }
  }

  /// What is missing at the end of a line is reported there.
  [[noreturn]] void unexpected(std::string_view what, std::string_view hint = "") const {
    throw SyntaxError(startsLine_ && hint.empty() && what != "a statement" ? previousEnd_ : offset(),
                      "expected " + std::string(what) + ", found " +
                          (token_.empty() ? "the end" : quote(token_)) + std::string(hint));
  }

 private:
  void advance() {
    previousEnd_ = at_;
    comment_ = {};
    startsLine_ = at_ == 0;
    while (at_ < text_.size()) {
      if (text_.substr(at_).starts_with("//")) {
        const std::size_t end = std::min(text_.find_first_of("\r\n", at_), text_.size());
        if (startsLine_) comment_ = text_.substr(at_ + 2, end - at_ - 2);
        at_ = end;
      } else if (isSpace(text_[at_])) {
        startsLine_ |= text_[at_] == '\n' || text_[at_] == '\r';
        ++at_;
      } else {
        break;
      }
    }
    const std::size_t start = at_;
    const auto isBrace = [&] { return text_[at_] == '{' || text_[at_] == '}'; };
    if (at_ < text_.size() && isBrace()) {
      ++at_;
    } else {
      while (at_ < text_.size() && !isSpace(text_[at_]) && !isBrace() && !text_.substr(at_).starts_with("//"))
        ++at_;
    }
    token_ = text_.substr(start, at_ - start);
  }
  static bool isSpace(char c) { return static_cast<unsigned char>(c) <= ' ' || c == ','; }

  std::string_view text_, token_, comment_;
  std::size_t at_ = 0;
  std::size_t previousEnd_ = 0;
  bool startsLine_ = true;
  Scanner numbers_;
};

class Parser {
 public:
  Parser(std::string_view text, Figure& figure) : in_(text), figure_(figure) {}

  void read() {
    while (!in_.peek().empty()) readStatement();
    if (!open_.empty()) throw SyntaxError(open_.back(), "this '{' is never closed");
  }

 private:
  void readStatement() {
    Statement statement{.offset = in_.offset(), .comment = in_.comment()};
    const std::string_view word = in_.peek();
    if (word != "{" && word != "}" && std::find(keywords.begin(), keywords.end(), word) == keywords.end()) {
      Spelling spelling(word);
      for (const std::string_view keyword : keywords) spelling.consider(keyword);
      in_.unexpected("a statement", spelling.hint());
    }
    in_.take();
    if (word == "scheme") return readScheme();
    if (word == "interpolation") {
      if (in_.peek() != "smooth" && in_.peek() != "linear") in_.unexpected("smooth or linear");
      isSmooth_ = in_.take() == "smooth";
      return;
    }
    if (word == "{") {
      open_.push_back(statement.offset);
    } else if (word == "}") {
      if (open_.empty()) throw SyntaxError(statement.offset, "this '}' closes nothing");
      open_.pop_back();
      statement.kind = Kind::close;
    } else if (word == "drawBox") {
      statement.kind = Kind::box;
      statement.low = {in_.number(), in_.number(), in_.number()};
      statement.high = {in_.number(), in_.number(), in_.number()};
    } else {
      readTransform(word, statement);
    }
    (word.ends_with("-initial") ? figure_.initial : figure_.statements).push_back(std::move(statement));
  }

  void readTransform(std::string_view word, Statement& statement) {
    statement.kind = word.starts_with("rotate") ? Kind::rotate : Kind::translate;
    const std::string_view axis = in_.peek();
    if (axis != "x" && axis != "y" && axis != "z") in_.unexpected("the axis x, y or z");
    in_.take();
    statement.axis = {axis == "x" ? 1.0F : 0, axis == "y" ? 1.0F : 0, axis == "z" ? 1.0F : 0};
    if (word.ends_with("-animate")) {
      if (!figure_.schemes.contains(in_.peek()))
        in_.unexpected("a scheme from 0 to 5, or one that has been defined");
      statement.scheme = in_.take();
      statement.isSmooth = isSmooth_;
    }
    statement.amount = in_.number();
  }

  void readScheme() {
    const std::size_t at = in_.offset();
    const std::string_view name = in_.take();
    const auto [entry, isNew] = figure_.schemes.try_emplace(std::string(name));
    if (!isNew) throw SyntaxError(at, "there is already a scheme " + quote(name));
    while (in_.atNumber()) entry->second.push_back(in_.number());
    if (entry->second.size() < 2) throw SyntaxError(at, "a scheme needs a name and at least two values");
  }

  Tokens in_;
  Figure& figure_;
  std::vector<std::size_t> open_;
  bool isSmooth_ = false;
};

}  // namespace

Figure::Figure(std::string_view text)
    : schemes{{"0", {0, 1, 0, 1, 0, 1, 0, 1, 0, 1}},   {"1", {1, 0, 1, 0, 1, 0, 1, 0, 1, 0}},
              {"2", {1, 2, 3, 4, 5, 5.5, 4, 3, 2, 1}}, {"3", {-10, -9, -8, -7, -6, -5, -4, -3, -2, -2}},
              {"4", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}},  {"5", {-1, 1, -1, 1, -1, 1, -1, 1, -1, 1}}} {
  Parser(text, *this).read();
}

bool isMotionMachine(std::string_view text) {
  Tokens in(text);
  while (in.peek() == "{") in.take();
  return std::find(keywords.begin(), keywords.end(), in.peek()) != keywords.end();
}

}  // namespace x3flow
