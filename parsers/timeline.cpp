#include <x3flow/load.hpp>
#include <x3flow/timeline.hpp>

#include "engine/spelling.hpp"
#include "parsers/lines.hpp"
#include "parsers/text.hpp"

#include <cmath>

namespace x3flow {
namespace {

using Action = Touch::Action;

/// In the order of Touch::Action.
constexpr std::array<std::string_view, 5> touchWords{"hover", "press", "move", "release", "leave"};

NodeId readNode(Line& line, const World& world) { return world.node(line.name("a node's name")); }

std::optional<Vec3f> readPoint(Line& line) {
  return line.in.atEnd() ? std::nullopt : std::optional(line.get<Vec3f>());
}

[[noreturn]] void throwUnknownWord(const std::string& word) {
  Spelling spelling(word);
  for (const std::string_view known : touchWords) spelling.consider(known);
  for (const char* known : {"click", "drag", "duration", "expect", "key", "type", "viewer"})
    spelling.consider(known);
  throw Error(word == "expect" ? "`expect` belongs in a test file"
                               : quote(word) + " is neither a gesture nor a Node.field" + spelling.hint());
}

}  // namespace

bool hasReached(double frameTime, double time) { return time <= frameTime + 1e-14 * std::abs(frameTime); }

std::uint64_t frameAt(double time, double fps) {
  constexpr double mostFrames = 1e13;
  if (!(time * fps <= mostFrames))
    throw Error("that is more than 1e13 frames; ask for less time or a lower frame rate");
  auto frame = static_cast<std::uint64_t>(std::max(time * fps - 1, 0.0));
  while (!hasReached(static_cast<double>(frame) / fps, time)) ++frame;
  return frame;
}

Timeline Timeline::read(const std::filesystem::path& path, World& world, double fps) {
  return readText(Text::read(path, LoadOptions().maxFileSize).view(), world, fps, path.string());
}

Timeline Timeline::readText(std::string_view text, World& world, double fps, const std::string& name) {
  Timeline timeline(fps, name);
  Line::forEach(text, name, [&](Line& line) { timeline.add(line, line.span(), world); });
  return timeline;
}

void Timeline::add(Line& line, const Span& when, World& world) {
  const std::size_t start = line.in.offset();
  const bool isDrag = line.take("drag");
  line.in.seek(start);
  if (when.from != when.to && !isDrag) throw SyntaxError(0, "this line takes one time, not a span");
  if (!addTouch(line, when, world) && !addGesture(line, when.from, world)) {
    const bool isDuration = line.take("duration");
    const std::string name = line.name("Node.field or a gesture") + (isDuration ? ".duration_changed" : "");
    if (name.find('.') == std::string::npos) throwUnknownWord(name);
    const AnyField field = world.field(name);
    world.checkEvent(field, Value(world.type(field)));
    entries_.push_back({when.from, line.number(), Write{field, line.value(world.type(field), world)}});
  }
  line.expectEnd();
  end_ = std::max(end_, when.to);
  isSorted_ = false;
}

double Timeline::framesBefore(double time, std::uint64_t count) const {
  return static_cast<double>(std::max(frameAt(time, fps_), count) - count) / fps_;
}

void Timeline::addAt(double time, const Line& line, const Gesture& gesture, const World& world) {
  world.checkGesture(gesture);
  entries_.push_back({time, line.number(), gesture});
}

bool Timeline::addTouch(Line& line, const Span& when, World& world) {
  const auto* word =
      std::find_if(touchWords.begin(), touchWords.end(), [&](std::string_view it) { return line.take(it); });
  if (word != touchWords.end()) {
    const auto action = Action(word - touchWords.begin());
    const NodeId sensor = readNode(line, world);
    addAt(when.from, line,
          Touch{sensor, action, action == Action::move ? line.get<Vec3f>() : readPoint(line)}, world);
    return true;
  }
  const bool isDrag = line.take("drag");
  if (!isDrag && !line.take("click")) return false;
  const NodeId sensor = readNode(line, world);
  const std::optional<Vec3f> from = isDrag ? line.get<Vec3f>() : readPoint(line);
  if (isDrag && !line.take("to")) line.in.unexpected("`to` and the point where the drag ends");
  const std::optional<Vec3f> to = isDrag ? std::optional(line.get<Vec3f>()) : std::nullopt;

  const double pressed = std::min(framesBefore(when.from, 0), framesBefore(when.to, 1));
  addAt(framesBefore(pressed, 1), line, Touch{sensor, Action::hover, from}, world);
  addAt(pressed, line, Touch{sensor, Action::press, isDrag ? from : std::nullopt}, world);
  if (from && to) entries_.push_back({pressed, line.number(), Glide{sensor, *from, *to, when.to}});
  addAt(when.to, line, Touch{sensor, Action::release, to}, world);
  return true;
}

bool Timeline::addGesture(Line& line, double time, World& world) {
  const auto tap = [&](const std::string& key) {
    addAt(time, line, Key{key, true}, world);
    addAt(time, line, Key{key, false}, world);
  };
  if (line.take("viewer")) {
    const auto position = line.get<Vec3f>();
    addAt(time, line, Viewer{position, line.in.atEnd() ? Rotation() : line.get<Rotation>()}, world);
  } else if (line.take("key")) {
    const std::string key = line.name("a key");
    const bool isDown = line.take("down");
    isDown || line.take("up") ? addAt(time, line, Key{key, isDown}, world) : tap(key);
  } else if (line.take("type")) {
    const std::string text = line.name("a text");
    for (auto start = text.begin(); start != text.end();) {
      const auto end = std::find_if(start + 1, text.end(), startsCharacter);
      tap({std::exchange(start, end), end});
    }
  } else {
    return false;
  }
  return true;
}

void Timeline::play(World& world, double time) {
  if (!std::exchange(isSorted_, true)) {
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return a.time < b.time; });
  }
  std::erase_if(glides_,
                [&](std::size_t i) { return hasReached(time, std::get<Glide>(entries_[i].action).end); });
  for (const std::size_t i : glides_) {
    const auto& [sensor, from, to, end] = std::get<Glide>(entries_[i].action);
    const auto u = static_cast<float>((time - entries_[i].time) / (end - entries_[i].time));
    world.act(
        Touch{sensor, Action::move,
              Vec3f{std::lerp(from.x, to.x, u), std::lerp(from.y, to.y, u), std::lerp(from.z, to.z, u)}});
  }
  for (; next_ < entries_.size() && hasReached(time, entries_[next_].time); ++next_) {
    const auto& action = entries_[next_].action;
    if (const auto* write = std::get_if<Write>(&action)) {
      world.send(write->field, write->value.value_or(Value::of(time, FieldType::SFTime)));
    } else if (const auto* gesture = std::get_if<Gesture>(&action)) {
      world.act(*gesture);
    } else {
      glides_.push_back(next_);
    }
  }
}

void Timeline::rewind() {
  next_ = 0;
  glides_.clear();
}

}  // namespace x3flow
