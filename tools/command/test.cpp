#include "exporters/report/report.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/output.hpp"

#include <fstream>
#include <map>
#include <mutex>
#include <set>

namespace x3flow::command {

namespace {

namespace fs = std::filesystem;

/// Its first bytes; none if it is no regular file.
std::string startOf(const fs::path& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) return "";
  std::string start(1024, '\0');
  start.resize(static_cast<std::size_t>(
      std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount()));
  return start;
}

// `--junit *.x3test` would otherwise cost a test.
void refuseToOverwriteOtherFile(const std::string& report) {
  const std::string start = startOf(report);
  if (!start.empty() && start.find("<testsuite") == std::string::npos)
    throw Error("--junit would overwrite " + report + ", which is no JUnit report");
}

/// The pages of the tests that fail, laid out as the tests are.
class Pages {
 public:
  explicit Pages(fs::path directory) : directory_(std::move(directory)) {
    requireReportPage();
    createDirectory(directory_);
  }

  /// From any thread. A page that cannot be written leaves its test's verdict alone.
  void write(const FailedTest& test) {
    const fs::path path = pathFor(test.result.path);
    try {
      const std::string start = startOf(path);
      if (!start.empty() && !isReport(start))
        throw Error("--report would overwrite " + path.string() + ", which is no report");
      createDirectory(path.parent_path());
      const std::string page = toReport(test.playback, {.lastFrame = test.lastFrame, .test = &test});
      AtomicFile file(path);
      file.write(page);
      file.commit();
      const std::scoped_lock lock(mutex_);
      written_.insert(path.string());
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      errors_.emplace(test.result.path.string(), error.what());
    }
  }

  /// A page from an earlier run would show a failure that is gone.
  void removeStale(const TestReport& tests) {
    for (const TestResult& result : tests.results) {
      const fs::path path = pathFor(result.path);
      if (written_.contains(path.string()) || !isReport(startOf(path))) continue;
      std::error_code error;
      fs::remove(path, error);
      if (error)
        errors_.emplace(result.path.string(), "cannot remove " + path.string() + ": " + error.message());
    }
  }

  void addErrorsTo(std::vector<Diagnostic>& errors) const {
    for (const auto& [test, message] : errors_) {
      const Location location{test};
      errors.push_back({Problem::error, location, message});
    }
  }

  [[nodiscard]] std::string list() const {
    std::string text;
    for (const std::string& path : written_) text += "wrote " + printable(path) + '\n';
    return text;
  }

 private:
  static void createDirectory(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) throw Error("cannot make the directory " + path.string() + ": " + error.message());
  }

  [[nodiscard]] fs::path pathFor(const fs::path& test) const {
    const fs::path whole = fs::absolute(test).lexically_normal();
    const fs::path near = whole.lexically_relative(fs::current_path());
    return (directory_ / (*near.begin() == ".." ? whole.relative_path() : near)).concat(".html");
  }

  fs::path directory_;
  std::mutex mutex_;
  std::set<std::string> written_;
  /// By test.
  std::map<std::string, std::string> errors_;
};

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
  std::optional<Pages> pages;
  if (!arguments.reports.empty()) {
    pages.emplace(arguments.reports);
    options.onFailure = [&](const FailedTest& failed) { pages->write(failed); };
  }
  const TestReport tests = runTests({arguments.paths.begin(), arguments.paths.end()}, options);

  std::vector<Diagnostic> errors;
  std::set<std::string> said;
  for (const TestResult& result : tests.results) {
    if (result.error && said.insert(toString(*result.error)).second) errors.push_back(*result.error);
  }
  if (pages) {
    pages->removeStale(tests);
    pages->addErrorsTo(errors);
  }
  output.finish();
  report(errors);
  output.text() = toString(tests) + (pages ? pages->list() : "");
  output.finish();
  if (junit) {
    junit->text() = toJunit(tests);
    junit->finish();
  }
  return !errors.empty() ? badInput : tests.passed() ? 0 : foundSomething;
}

}  // namespace x3flow::command
