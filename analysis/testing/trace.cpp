#include "analysis/testing/trace.hpp"

#include "analysis/atomic_file.hpp"
#include "analysis/comparison.hpp"
#include "analysis/wiring.hpp"
#include "engine/spelling.hpp"
#include "engine/world_state.hpp"

#include <x3flow/load.hpp>
#include <x3flow/text.hpp>

#include <fmt/format.h>
#include <zlib.h>

#include <cmath>
#include <cstring>

namespace x3flow {
namespace {

constexpr std::int32_t traceVersion = 1;
constexpr int traceDigits = 7;
/// A list of more numbers than this is written as a digest.
constexpr std::size_t mostScalars = 48;
constexpr std::size_t leastPiece = 1 << 16;

bool isLong(const Value& value) {
  return isList(value.type()) && value.size() * widthOf(value.type()) > mostScalars;
}

void appendText(std::string& text, const Value& value, const Scene& scene) {
  std::string raw;
  appendClassic(raw, value, &scene);
  appendPrintable(text, raw);
}

// A CRC notices every change within 32 bits, and so in any one float.
void appendDigest(std::string& text, const Value& value, const Scene& scene) {
  const auto crcOf = [](const void* bytes, std::size_t size) {
    return crc32_z(0, static_cast<const Bytef*>(bytes), size);
  };
  fmt::format_to(std::back_inserter(text), "digest {} ", value.size());
  visitScalar(value.type(), [&]<class S>(std::type_identity<S>) {
    if constexpr (std::is_arithmetic_v<S>) {
      fmt::format_to(std::back_inserter(text), "{:08x}", crcOf(value.data(), value.view<S>().size_bytes()));
    } else {
      std::string written;
      appendText(written, value, scene);
      fmt::format_to(std::back_inserter(text), "{:08x}", crcOf(written.data(), written.size()));
    }
  });
}

/// Lets a reader of a diff see how far a list has moved.
void appendMean(std::string& text, const Value& value) {
  if (scalarOf(value.type()) != Scalar::Float) return;
  const std::size_t width = widthOf(value.type());
  const List<float> numbers = value.view<float>();
  text += " # mean";
  for (std::size_t part = 0; part < width; ++part) {
    double sum = 0;
    for (std::size_t i = part; i < numbers.size(); i += width) sum += numbers[i];
    fmt::format_to(std::back_inserter(text), " {:.6g}", sum / static_cast<double>(value.size()));
  }
}

/// Strings, nodes, long lists and overflowed matrices are compared as this text.
bool isComparedAsText(const Value& value) {
  return isLong(value) || scalarOf(value.type()) >= Scalar::String || !value.isFinite();
}

void appendValue(std::string& text, const Value& value, const Scene& scene) {
  if (isLong(value)) {
    appendDigest(text, value, scene);
  } else if (scalarOf(value.type()) >= Scalar::String) {
    appendText(text, value, scene);
  } else if (!value.isFinite()) {
    text += "overflow";
  } else {
    appendClassic(text, value, &scene, traceDigits);
  }
}

std::string labelOf(const World& world, AnyField field) {
  const std::string name = world.name(field);
  std::string label;
  Scanner(name).token() == name ? appendPrintable(label, name)
                                : appendText(label, Value::of(name), world.scene());
  return label;
}

std::int32_t readVersion(Line& line) {
  if (!line.take("x3flow") || !line.take("trace"))
    line.in.unexpected("`x3flow trace 1`, which starts a trace");
  return line.get<std::int32_t>();
}

}  // namespace

void TraceColumns::choose(World& world, const TestBody& test) {
  WorldState& state = WorldState::of(world);
  std::map<std::uint32_t, Column> unique;
  const auto add = [&](AnyField field, std::optional<double> within) {
    unique.insert_or_assign(field.index(), Column{labelOf(world, field), field, world.type(field), within});
  };
  for (const FieldRef ref : test.tracesAll ? observedFields(state.graph()) : std::vector<FieldRef>())
    add(state.handleOf(ref), *test.tracesAll);
  // A later line's tolerance replaces an earlier one's.
  for (const auto& [field, within] : test.traced) add(field, within);
  columns_.clear();
  byField_.clear();
  for (auto& entry : unique) columns_.push_back(std::move(entry.second));
  std::stable_sort(columns_.begin(), columns_.end(),
                   [](const Column& a, const Column& b) { return a.label < b.label; });
  // Nodes that share a DEF name are told apart by a count.
  for (auto first = columns_.begin(), column = first; column != columns_.end(); ++column) {
    if (column->label != first->label) first = column;
    if (column != first)
      column->label.insert(column->label.rfind('.'), fmt::format("~{}", column - first + 1));
  }
  std::sort(columns_.begin(), columns_.end(),
            [](const Column& a, const Column& b) { return a.label < b.label; });
  byField_.resize(unique.empty() ? 0 : unique.rbegin()->first + 1);
  for (const Column& column : columns_) {
    byField_[column.field.index()] = &column;
    state.watch(column.field);
  }
}

List<std::pair<const TraceColumns::Column*, const Value*>> TraceColumns::events(const World& world) {
  events_.clear();
  for (const Event& event : world.events()) {
    const std::uint32_t index = event.field.index();
    if (index < byField_.size() && byField_[index] != nullptr)
      events_.emplace_back(byField_[index], &event.value);
  }
  if (!std::is_sorted(events_.begin(), events_.end())) std::sort(events_.begin(), events_.end());
  return events_;
}

const TraceColumns::Column* TraceColumns::find(std::string_view label, const Column* previous) const {
  const auto isBefore = [&](const Column& it) { return it.label < label; };
  List<Column> rest = columns_;
  if (previous != nullptr && isBefore(*previous)) rest = rest.subspan(previous - rest.data() + 1);
  std::size_t stride = 1;
  for (; stride < rest.size() && isBefore(rest[stride - 1]); stride *= 2) rest = rest.subspan(stride);
  rest = rest.first(std::min(stride, rest.size()));
  const auto found = std::partition_point(rest.begin(), rest.end(), isBefore);
  return found != rest.end() && found->label == label ? &*found : nullptr;
}

TraceWriter::TraceWriter(TraceColumns& columns, double fps)
    : columns_(columns),
      decimals_(std::max(static_cast<int>(std::ceil(std::log10(fps))) + 1, 0)),
      text_(fmt::format("x3flow trace {}\nfps {}\n", traceVersion, fps)) {}

void TraceWriter::addFrame(const World& world) {
  const auto events = columns_.events(world);
  if (events.empty()) return;
  eventCount_ += events.size();
  const std::string time = fmt::format("{:.{}f} ", world.time(), decimals_);
  for (const auto& [column, value] : events) {
    appendValue(text_.append(time).append(column->label).append(1, ' '), *value, world.scene());
    if (isLong(*value)) appendMean(text_, *value);
    text_ += '\n';
  }
  if (piecesSize_ + text_.size() > LoadOptions().maxFileSize)
    throw Error("the trace would be larger than 1 GiB; snapshot fewer fields, or less time");
  if (text_.size() < leastPiece) return;
  piecesSize_ += pieces_.emplace_back(text_).size();
  text_.clear();
}

void TraceWriter::writeTo(const std::filesystem::path& path) const {
  AtomicFile file(path);
  for (const std::string& piece : pieces_) file.write(piece);
  file.write(text_);
  file.commit();
}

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
  appendValue(scratch_, actual, scene);
  return scratch_ == expected.text;
}

TraceReader::Difference TraceReader::describe(const World& world, const Expected* expected,
                                              const TraceColumns::Column* column, const Value* actual) const {
  std::string got = column == nullptr   ? "the snapshot has no such field"
                    : actual == nullptr ? "got no event"
                                        : "got ";
  if (actual != nullptr) appendValue(got, *actual, world.scene());
  if (actual != nullptr && isLong(*actual)) appendMean(got, *actual);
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
