#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace x3flow::command {
namespace {

/// People need only the first few notes of a kind.
constexpr std::size_t mostNotes = 5;

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

int check(const CheckArguments& arguments) {
  std::set<Problem> allowed;
  for (const std::string& name : arguments.allow) allowed.insert(problemNamed(name));
  const bool isText = arguments.format == Format::text;
  Output output;
  std::set<std::string> said;
  std::size_t faults = 0;
  std::size_t notes = 0;
  std::size_t unreadable = 0;
  for (const std::string& path : arguments.paths) {
    std::vector<Finding> findings;
    try {
      findings = x3flow::check(load(path, arguments.load), arguments.options);
    } catch (const LoadError& error) {
      output.finish();
      report({error.diagnostic()});
      ++unreadable;
    }
    std::map<Problem, std::size_t> noted;
    for (const Finding& finding : findings) {
      const std::string line = isText ? toString(finding) : toJson(finding);
      // Scenes may share an Inline.
      if (allowed.contains(finding.problem) || !said.insert(line).second) continue;
      ++(finding.isFault ? faults : notes);
      if (!isText || finding.isFault || ++noted[finding.problem] <= mostNotes) output.text() += line + '\n';
      output.drain();
    }
    for (const auto& [problem, count] : noted) {
      if (count > mostNotes)
        output.text() += printable(fmt::format("{}: note: and {} more, which --format jsonl lists [{}]", path,
                                               count - mostNotes, nameOf(problem))) +
                         '\n';
    }
  }
  if (isText && unreadable < arguments.paths.size()) {
    output.text() += fmt::format("{} and {} in {}\n", counted(faults, "fault"), counted(notes, "note"),
                                 counted(arguments.paths.size() - unreadable, "scene"));
  }
  output.finish();
  return unreadable > 0 ? badInput : faults > 0 ? foundSomething : 0;
}

}  // namespace x3flow::command
