#include "analysis/testing/trace.hpp"

#include "analysis/atomic_file.hpp"
#include "analysis/wiring.hpp"
#include "engine/scanner.hpp"
#include "engine/world_state.hpp"

#include <x3flow/load.hpp>
#include <x3flow/text.hpp>

#include <fmt/format.h>
#include <zlib.h>

#include <cmath>

namespace x3flow {
namespace {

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

std::string labelOf(const World& world, AnyField field) {
  const std::string name = world.name(field);
  std::string label;
  Scanner(name).token() == name ? appendPrintable(label, name)
                                : appendText(label, Value::of(name), world.scene());
  return label;
}

}  // namespace

bool isComparedAsText(const Value& value) {
  return isLong(value) || scalarOf(value.type()) >= Scalar::String || !value.isFinite();
}

void appendTraced(std::string& text, const Value& value, const Scene& scene) {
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

void appendAnnotated(std::string& text, const Value& value, const Scene& scene) {
  appendTraced(text, value, scene);
  if (isLong(value)) appendMean(text, value);
}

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
    appendAnnotated(text_.append(time).append(column->label).append(1, ' '), *value, world.scene());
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

}  // namespace x3flow
