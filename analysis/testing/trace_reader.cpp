#include "analysis/testing/trace_reader.hpp"

#include "analysis/comparison.hpp"
#include "analysis/wiring.hpp"
#include "engine/world_state.hpp"

#include <x3flow/load.hpp>

#include <fmt/core.h>

namespace x3flow {
namespace {

std::int32_t readVersion(Line& line) {
  if (!line.take("x3flow") || !line.take("trace"))
    line.in.unexpected("`x3flow trace 1`, which starts a trace");
  return line.get<std::int32_t>();
}

}  // namespace

TraceReader::TraceReader(const std::filesystem::path& path, TraceColumns& columns)
    : file_(path.string()),
      text_(Text::read(path, LoadOptions().maxFileSize)),
      lines_(text_.view(), file_),
      columns_(columns) {
  const bool hasHeading = lines_.readNext([](Line& line) {
    const std::int32_t version = readVersion(line);
    if (version != traceVersion)
      throw Error(
          fmt::format("this trace has format {}, and this x3flow reads format {}", version, traceVersion));
    line.expectEnd();
  }) && lines_.readNext([&](Line& line) {
    if (!line.take("fps")) line.in.unexpected("`fps` and the frame rate");
    fps_ = line.get<double>();
    if (fps_ <= 0) throw Error("the frame rate must be above 0");
    line.expectEnd();
  });
  if (!hasHeading) throw LoadError({file_, 1, 1}, "this trace is cut short; --update writes it again");
  advance();
}

void TraceReader::refuseNewer(const std::filesystem::path& path) {
  const Text text = Text::read(path, LoadOptions().maxFileSize);
  const std::string file = path.string();
  Line(text.view(), file).readNext([](Line& line) {
    if (line.take("x3flow") && line.take("trace") && !line.take(std::to_string(traceVersion))) {
      throw Error("a later x3flow wrote this trace, so it is left as it is");
    }
  });
}

void TraceReader::advance() {
  if (!lines_.readNext([&](Line& line) { readEvent(line); })) next_.reset();
}

void TraceReader::readEvent(Line& line) {
  Expected& event = next_.emplace(Expected{});
  event.line = line.number();
  event.time = line.span().from;
  event.frame = frameAt(std::max(event.time - 0.5 / fps_, 0.0), fps_);
  if (event.frame < std::exchange(lastFrame_, event.frame))
    throw Error("this line is earlier than the one before it");
  event.label = line.rawName("Node.field");
  if (line.in.atEnd()) line.in.unexpected("a value");
  event.text = line.rest();
  if (!line.take("digest")) return;
  line.get<std::int32_t>();
  line.name("a digest");
  line.expectEnd();
  event.text = event.text.substr(0, event.text.find(" #"));
}

std::optional<Value> TraceReader::numbersOf(const Expected& expected) {
  const bool isText = expected.text.starts_with("digest") || expected.text == "overflow";
  if (expected.column == nullptr || scalarOf(expected.column->type) >= Scalar::String || isText)
    return std::nullopt;
  try {
    values_.reset(expected.text);
    std::optional<Value> value = values_.value(expected.column->type);
    if (!values_.atEnd()) values_.unexpected("the end of the line");
    return value;
  } catch (const SyntaxError& error) {
    throw LoadError(lineAt(expected.line), error.message);
  }
}

bool TraceReader::matches(const Expected& expected, const Value& actual, const Scene& scene) {
  const std::optional<Value> numbers = numbersOf(expected);
  if (!isComparedAsText(actual)) return numbers && agree(*numbers, actual, expected.column->within);
  scratch_.clear();
  appendTraced(scratch_, actual, scene);
  return scratch_ == expected.text;
}

TraceReader::Difference TraceReader::describe(const World& world, const Expected* expected,
                                              const TraceColumns::Column* column, const Value* actual) const {
  std::string got = column == nullptr   ? "the snapshot has no such field"
                    : actual == nullptr ? "got no event"
                                        : "got ";
  if (actual != nullptr) appendAnnotated(got, *actual, world.scene());
  const Expected nothing{.line = next_ ? next_->line : lines_.number(),
                         .label = column != nullptr ? std::string_view(column->label) : "",
                         .text = "no event"};
  const Expected& wanted = expected != nullptr ? *expected : nothing;
  return {lineAt(wanted.line),
          fmt::format("{} at {:g} s: expected {}, {}", wanted.label, world.time(), wanted.text, got),
          column != nullptr ? std::optional(column->field) : std::nullopt};
}

std::optional<TraceReader::Difference> TraceReader::compareFrame(Playback& playback) {
  if (fps_ != playback.fps()) {
    return Difference{
        lineAt(2),
        fmt::format("the trace was recorded at {} frames a second, not {}; --update writes it again", fps_,
                    playback.fps())};
  }
  World& world = playback.world;
  frame_.clear();
  for (const TraceColumns::Column* column = nullptr; next_ && next_->frame < playback.frames(); advance()) {
    column = columns_.find(next_->label, column);
    frame_.emplace_back(*next_).column = column;
  }
  const auto byColumn = [](const Expected& a, const Expected& b) { return std::less()(a.column, b.column); };
  if (!std::is_sorted(frame_.begin(), frame_.end(), byColumn))
    std::stable_sort(frame_.begin(), frame_.end(), byColumn);

  std::optional<Difference> first;
  std::uint64_t firstRank = 0;
  const auto differ = [&](const Expected* expected, const TraceColumns::Column* column, const Value* actual) {
    // A field that has gone from the snapshot may have taken others' events with it, and those can be
    // explained.
    const std::uint64_t rank = column == nullptr ? std::numeric_limits<std::uint64_t>::max()
                                                 : Wiring::rankOf(*world.scene().program(),
                                                                  WorldState::of(world)[column->field].ref);
    const std::optional<Value> wanted = expected != nullptr ? numbersOf(*expected) : std::nullopt;
    if (first && rank >= firstRank) return;
    firstRank = rank;
    first = describe(world, expected, column, actual);
    if (wanted && actual != nullptr) first->element = firstDifference(*wanted, *actual, column->within);
  };
  auto expected = frame_.begin();
  for (const auto& [column, value] : columns_.events(world)) {
    for (; expected != frame_.end() && std::less()(expected->column, column); ++expected)
      differ(&*expected, expected->column, nullptr);
    if (expected == frame_.end() || expected->column != column) {
      differ(nullptr, column, value);
    } else if (const Expected& wanted = *expected++; !matches(wanted, *value, world.scene())) {
      differ(&wanted, column, value);
    }
  }
  for (; expected != frame_.end(); ++expected) differ(&*expected, expected->column, nullptr);
  return first;
}

std::optional<TraceReader::Difference> TraceReader::compareEnd() {
  if (!next_) return std::nullopt;
  return Difference{lineAt(next_->line),
                    fmt::format("{} at {:g} s: expected {}, but the test has ended by then", next_->label,
                                next_->time, next_->text)};
}

std::vector<ExpectedValue> TraceReader::readEventsOf(AnyField field) {
  std::vector<ExpectedValue> events;
  for (; next_; advance()) {
    next_->column = columns_.find(next_->label);
    if (next_->column == nullptr || next_->column->field != field) continue;
    if (std::optional<Value> value = numbersOf(*next_))
      events.push_back({next_->frame, next_->frame, std::move(*value)});
  }
  return events;
}

void TraceReader::readRest() {
  for (; next_; advance()) {
    next_->column = columns_.find(next_->label);
    numbersOf(*next_);
  }
}

}  // namespace x3flow
