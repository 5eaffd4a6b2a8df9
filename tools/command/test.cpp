#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <fstream>
#include <set>

namespace x3flow::command {

namespace {

// `--junit *.x3test` would otherwise cost a test.
void refuseToOverwriteOtherFile(const std::string& report) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(report, missing)) return;
  std::string start(512, '\0');
  start.resize(static_cast<std::size_t>(
      std::ifstream(report, std::ios::binary).read(start.data(), std::ssize(start)).gcount()));
  if (!start.empty() && start.find("<testsuite") == std::string::npos)
    throw Error("--junit would overwrite " + report + ", which is no JUnit report");
}

}  // namespace

int test(const TestArguments& arguments) {
  refuseToOverwriteOtherFile(arguments.junit);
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
