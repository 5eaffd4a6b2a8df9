#include "parsers/lines.hpp"

#include <x3flow/detail/sources.hpp>
#include "engine/spelling.hpp"

namespace x3flow {

Line::Line(std::string_view text, const std::string& file)
    : file_(file), unread_(text), ending_(lineEndingOf(text)) {}

bool Line::advance() {
  do {
    if (unread_.empty()) return false;
    text_ = unread_.substr(0, unread_.find(ending_));
    unread_.remove_prefix(std::min(text_.size() + 1, unread_.size()));
    ++number_;
    in.reset(text_);
  } while (in.atEnd());
  nameAt_ = in.offset();
  return true;
}

void Line::rethrowLocated() const {
  const auto at = [&](std::size_t offset) {
    return Location{file_, number_, static_cast<std::uint32_t>(offset + 1)};
  };
  try {
    throw;
  } catch (const SyntaxError& error) {
    throw LoadError(at(error.offset), error.message);
  } catch (const Error& error) {
    throw LoadError(at(nameAt_), error.what());
  }
}

bool Line::startsWithWord() {
  return std::string_view("0123456789+-.").find(in.peek()) == std::string_view::npos;
}

bool Line::take(std::string_view keyword) {
  const std::size_t at = in.offset();
  if (in.token() == keyword) return true;
  in.seek(at);
  return false;
}

double Line::timeAt(std::size_t offset, std::string_view word) {
  try {
    times_.reset(word);
    const auto time = times_.rest(FieldType::SFTime).value().as<double>();
    if (time >= 0) return time;
  } catch (const SyntaxError&) {
    in.seek(offset);
    in.unexpected("a time in seconds");
  }
  throw SyntaxError(offset, "a time counts from the load, so it cannot be negative");
}

Span Line::span() {
  const std::size_t at = in.offset();
  const std::string_view word = in.token();
  const std::size_t dots = word.find("..");
  const double from = timeAt(at, word.substr(0, dots));
  const double to = dots == std::string_view::npos ? from : timeAt(at + dots + 2, word.substr(dots + 2));
  if (to < from) throw SyntaxError(at, "this span ends before it starts");
  return {from, to};
}

std::string_view Line::rawName(std::string_view what) {
  nameAt_ = in.offset();
  if (in.peek() != '"') {
    const std::string_view word = in.token();
    if (word.empty()) in.unexpected(what);
    return word;
  }
  in.string();
  return text_.substr(nameAt_, in.position() - nameAt_);
}

std::string Line::name(std::string_view what) {
  const std::string_view raw = rawName(what);
  return raw.starts_with('"') ? Scanner(raw).string() : std::string(raw);
}

std::string_view Line::rest() {
  const std::string_view rest = text_.substr(in.offset());
  return rest.substr(0, rest.find_last_not_of(" \t\r") + 1);
}

std::string Line::path() {
  if (in.atEnd() || in.peek() == '"') return name("a file's name");
  const std::string_view all = rest();
  const std::string_view path = all.substr(0, std::min(all.find(" #"), all.find("\t#")));
  in.seek(text_.size());
  return std::string(path.substr(0, path.find_last_not_of(" \t") + 1));
}

/// `USE Name`, a bare name or NULL; or any number of those, in brackets or not.
Value Line::nodes(FieldType type, const World& world, bool takesAll) {
  std::vector<NodeId> all;
  const bool inBrackets = in.take('[');
  for (bool isFirst = true; inBrackets ? !in.take(']') : isFirst || (takesAll && !in.atEnd());
       isFirst = false) {
    if (take("NULL")) continue;
    take("USE");
    all.push_back(world.node(name("a node's name")));
    if (all.size() > 1 && !isMultiple(type)) throw Error("SFNode takes one node");
  }
  if (all.empty() && !isMultiple(type)) all.push_back(NodeId::null);
  return Value::of(List<NodeId>(all), type);
}

Value Line::fixedValue(FieldType type, const World& world) {
  if (in.atEnd()) in.unexpected("a value of type " + nameOf(type));
  return scalarOf(type) == Scalar::Node ? nodes(type, world, false) : in.value(type).value();
}

std::optional<Value> Line::value(FieldType type, const World& world) {
  if (type == FieldType::SFTime && take("now")) return std::nullopt;
  if (in.atEnd() || in.peek() == '[' || !isMultiple(type)) return fixedValue(type, world);
  if (type == FieldType::MFNode) return nodes(type, world, true);
  const std::size_t start = in.offset();
  const std::size_t end =
      scalarOf(type) == Scalar::String ? text_.size() : std::min(text_.find("within", start), text_.size());
  in.reset(text_.substr(0, end));
  in.seek(start);
  std::optional<Value> list = in.rest(type);
  in.reset(text_);
  in.seek(end);
  return list;
}

void Line::expectEnd() {
  if (!in.atEnd()) in.unexpected("the end of the line");
}

}  // namespace x3flow
