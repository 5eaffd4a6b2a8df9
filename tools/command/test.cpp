#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <set>

namespace x3flow::command {

int test(const TestArguments& arguments) {
  refuseToOverwrite(arguments.paths, arguments.junit);
  // Opened first, so that a path that cannot be written is known before a long run.
  std::optional<Output> junit;
  if (!arguments.junit.empty()) junit.emplace(arguments.junit);
  Output output;
  TestOptions options = arguments.options;
  options.onProgress = [&](std::size_t done, std::size_t total) {
    output.showProgress(static_cast<double>(done), static_cast<double>(total), "tests");
  };
  const TestReport tests = runTests({arguments.paths.begin(), arguments.paths.end()}, options);

  std::vector<Diagnostic> errors;
  std::set<std::string> said;
  for (const TestResult& result : tests.results) {
    if (result.error && said.insert(toString(*result.error)).second) errors.push_back(*result.error);
  }
  output.finish();
  report(errors);
  output.text() = toString(tests);
  output.finish();
  if (junit) {
    junit->text() = toJunit(tests);
    junit->finish();
  }
  return !errors.empty() ? badInput : tests.passed() ? 0 : foundSomething;
}

}  // namespace x3flow::command
