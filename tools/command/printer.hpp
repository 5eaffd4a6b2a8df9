// The three formats of `x3flow run`.
#pragma once

#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

namespace x3flow::command {

class Printer {
 public:
  Printer(Format format, World& world, std::vector<AnyField> fields, Output& output);

  /// Those of the last step.
  void printEvents();
  /// Of all the fields, as those at `time`.
  void printValues(double time);

 private:
  void setTime(double time);
  void printLine(AnyField field, const Value& value);

  Format format_;
  World& world_;
  std::vector<AnyField> fields_;
  Output& output_;
  /// By field index: what a line has between its time and its value, and for JSON the name alone.
  std::vector<std::string> labels_, keys_;
  /// What starts each line of the frame.
  std::string time_;
  std::string cell_;
};

}  // namespace x3flow::command
