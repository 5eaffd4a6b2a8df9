#include <x3flow/load.hpp>
#include <x3flow/timeline.hpp>

#include "engine/scanner.hpp"
#include "engine/sources.hpp"
#include "engine/spelling.hpp"
#include "parsers/text.hpp"

#include <cmath>

namespace x3flow {
namespace {

/// `USE Name`, a bare name or NULL; or any number of those, in brackets or not.
Value readNodes(Scanner& in, FieldType type, const Scene& scene) {
  std::vector<NodeId> nodes;
  const bool inBrackets = in.take('[');
  while (inBrackets ? !in.take(']') : !in.atEnd()) {
    if (in.take("NULL")) continue;
    in.take("USE");
    const std::size_t at = in.offset();
    const std::string_view name = in.token();
    if (name.empty()) in.unexpected("a node's name");
    nodes.push_back(scene.node(name));
    if (nodes.back() == NodeId::null) throw SyntaxError(at, "no node is named " + quote(name));
    if (nodes.size() > 1 && !isMultiple(type)) throw SyntaxError(at, "SFNode takes one node");
  }
  if (nodes.empty() && !isMultiple(type)) nodes.push_back(NodeId::null);
  return Value::of(List<NodeId>(nodes), type);
}

/// Nothing for `now`.
std::optional<Value> readValue(Scanner& in, FieldType type, const Scene& scene) {
  if (in.atEnd()) in.unexpected("a value of type " + nameOf(type));
  if (type == FieldType::SFTime && in.take("now")) return std::nullopt;
  if (scalarOf(type) == Scalar::Node) return readNodes(in, type, scene);
  return in.peek() == '[' ? in.value(type) : in.rest(type);
}

double readTime(Scanner& in) {
  const std::size_t at = in.offset();
  const std::string_view word = in.token();
  try {
    const double time = Scanner(word).rest(FieldType::SFTime).value_or(Value()).as<double>();
    if (time >= 0) return time;
  } catch (const SyntaxError&) {
    in.seek(at);
    in.unexpected("a time in seconds");
  }
  throw SyntaxError(at, "a time counts from the load, so it cannot be negative");
}

}  // namespace

bool hasReached(double frameTime, double time) { return time <= frameTime + 1e-14 * std::abs(frameTime); }

Timeline Timeline::read(const std::filesystem::path& path, World& world) {
  return readText(Text::read(path, LoadOptions().maxFileSize).view(), world, path.string());
}

Timeline Timeline::readText(std::string_view text, World& world, const std::string& name) {
  Timeline timeline;
  Scanner in;
  const std::vector<std::uint32_t> starts = lineStartsOf(text);
  for (std::uint32_t line = 0; line < starts.size(); ++line) {
    in.reset(text.substr(starts[line],
                         (line + 1 < starts.size() ? starts[line + 1] : text.size()) - starts[line]));
    if (in.atEnd()) continue;
    const auto failure = [&](std::size_t offset, const std::string& message) {
      return LoadError({name, line + 1, static_cast<std::uint32_t>(offset + 1)}, message);
    };
    std::size_t fieldAt = 0;
    try {
      Line& event = timeline.lines_.emplace_back();
      event.time = readTime(in);
      fieldAt = in.offset();
      if (in.atEnd()) in.unexpected("Node.field");
      event.field = world.field(in.peek() == '"' ? in.string() : std::string(in.token()));
      const FieldType type = world.type(event.field);
      world.checkEvent(event.field, Value(type));
      event.value = readValue(in, type, world.scene());
      if (!in.atEnd()) in.unexpected("the end of the line");
    } catch (const SyntaxError& error) {
      throw failure(error.offset, error.message);
    } catch (const Error& error) {
      throw failure(fieldAt, error.what());
    }
  }
  std::stable_sort(timeline.lines_.begin(), timeline.lines_.end(),
                   [](const Line& a, const Line& b) { return a.time < b.time; });
  return timeline;
}

void Timeline::play(World& world, double time) {
  for (; next_ < lines_.size() && hasReached(time, lines_[next_].time); ++next_) {
    world.send(lines_[next_].field, lines_[next_].value.value_or(Value::of(time, FieldType::SFTime)));
  }
}

}  // namespace x3flow
