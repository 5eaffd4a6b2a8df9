#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <fmt/format.h>

namespace x3flow::command {
namespace {

std::string summaryOf(const NodeDescription& node) {
  if (node.silentOutputs.empty())
    return node.behaviour.empty() ? "no behaviour: keeps its fields" : node.behaviour;
  return node.behaviour.empty() ? "no behaviour: its outputs only send when played"
                                : node.behaviour + "; some outputs only send when played";
}

std::string fieldsOf(const NodeDescription& node) {
  std::string text = fmt::format("{}  ({})\n", node.name, summaryOf(node));
  for (const FieldDescription& field : node.fields) {
    std::string note;
    if (isAuthored(field.access)) appendClassic(note, field.initial, nullptr);
    if (std::count(node.silentOutputs.begin(), node.silentOutputs.end(), field.name) != 0)
      note = "(only when played)";
    text += fmt::format("  {:14}  {:11}  {:{}}{}\n",
                        field.name.starts_with('@') ? "derived" : nameOf(field.access), nameOf(field.type),
                        note.empty() ? field.name : field.name + ' ', note.empty() ? 1 : 26, note);
  }
  return text + fmt::format("In XML it stands in its parent's {}, unless containerField says otherwise.\n",
                            node.containerField);
}

}  // namespace

int nodes(const std::string& type) {
  Output output;
  if (type.empty()) {
    for (const NodeDescription& node : describeNodes())
      output.text() += fmt::format("{:34}{}\n", node.name, summaryOf(node));
  } else {
    output.text() = fieldsOf(describeNode(type));
  }
  output.finish();
  return 0;
}

}  // namespace x3flow::command
