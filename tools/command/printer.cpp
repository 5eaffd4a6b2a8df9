#include "tools/command/printer.hpp"

#include <fmt/core.h>

namespace x3flow::command {
namespace {

constexpr std::size_t widestLabel = 48;

void appendCell(std::string& text, std::string_view cell) {
  if (std::none_of(cell.begin(), cell.end(),
                   [](char c) { return c == '"' || c == ',' || c == ';' || c < ' '; })) {
    text += cell;
    return;
  }
  text += '"';
  for (std::size_t quote = cell.find('"'); quote != std::string_view::npos; quote = cell.find('"')) {
    text.append(cell.substr(0, quote + 1)) += '"';
    cell.remove_prefix(quote + 1);
  }
  text += cell;
  text += '"';
}

std::string labelOf(Format format, const std::string& name) {
  std::string label;
  if (format == Format::jsonl) appendJson(label, name);
  if (format == Format::text) appendPrintable(label, name);
  // A spreadsheet would take these for the start of a formula. Values never start so: strings keep their
  // quotes.
  if (format == Format::csv) appendCell(label, name.find_first_of("=+-@ \t\r") == 0 ? '\'' + name : name);
  return label;
}

}  // namespace

Printer::Printer(Format format, World& world, std::vector<AnyField> fields, Output& output)
    : format_(format), world_(world), fields_(std::move(fields)), output_(output) {
  std::size_t width = 0;
  for (const AnyField field : fields_) {
    labels_.resize(std::max<std::size_t>(labels_.size(), field.index() + 1));
    labels_[field.index()] = labelOf(format, world.name(field));
    width = std::clamp(labels_[field.index()].size(), width, widestLabel);
  }
  if (format == Format::jsonl) keys_ = labels_;
  for (const AnyField field : fields_) {
    std::string& label = labels_[field.index()];
    if (format == Format::text) label = fmt::format("{:{}}  ", label, width);
    if (format == Format::jsonl) label = fmt::format(R"("field":{},"value":)", label);
    if (format == Format::csv) label += ',';
  }
  if (format == Format::csv) output_.text() += "t,field,value\n";
}

void Printer::setTime(double time) {
  time_ = format_ == Format::jsonl ? "{\"t\":" : "";
  if (format_ == Format::text) {
    time_ = fmt::format("{:8.4f}  ", time);
  } else {
    appendNumber(time_, time);
    time_ += ',';
  }
}

void Printer::printLine(AnyField field, const Value& value) {
  std::string& text = output_.text();
  text += time_;
  text += labels_[field.index()];
  if (format_ == Format::jsonl) {
    appendJson(text, value, &world_.scene());
    text += '}';
  } else if (format_ == Format::text) {
    appendBrief(text, value, &world_.scene());
  } else if (scalarOf(value.type()) < Scalar::String && !isMultiple(value.type())) {
    appendClassic(text, value, nullptr);  // it has nothing to quote
  } else {
    cell_.clear();
    appendClassic(cell_, value, &world_.scene());
    appendCell(text, cell_);
  }
  text += '\n';
  output_.drain();
}

void Printer::printEvents() {
  if (world_.events().empty()) return;
  setTime(world_.time());
  for (const Event& event : world_.events()) printLine(event.field, event.value);
}

void Printer::printValues(double time) {
  setTime(time);
  if (format_ != Format::jsonl) {
    for (const AnyField field : fields_) printLine(field, world_.value(field));
    return;
  }
  std::string& text = output_.text();
  text.append(time_).append("\"values\":{");
  for (const AnyField field : fields_) {
    text.append(field == fields_.front() ? "" : ",").append(keys_[field.index()]).append(1, ':');
    appendJson(text, world_.value(field), &world_.scene());
    output_.drain();
  }
  text += "}}\n";
  output_.drain();
}

}  // namespace x3flow::command
