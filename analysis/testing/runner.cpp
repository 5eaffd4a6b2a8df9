// Finds tests and runs them side by side. Those of one scene share its load.
#include "analysis/testing/test_run.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <set>

namespace x3flow {
namespace {

namespace fs = std::filesystem;

bool isTestFile(const fs::path& path) {
  constexpr std::string_view wanted = ".x3test";
  const std::string extension = path.extension().string();
  return std::equal(extension.begin(), extension.end(), wanted.begin(), wanted.end(),
                    [](char a, char b) { return (a | 0x20) == b; });
}

std::vector<fs::path> testsUnder(const fs::path& directory) {
  std::vector<fs::path> found;
  for (auto entry = fs::recursive_directory_iterator(directory); entry != fs::end(entry); ++entry) {
    // Hidden folders, and the `._name` files that macOS leaves.
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (isTestFile(entry->path()) && !entry->is_directory()) {
      found.push_back(entry->path());
    }
  }
  if (found.empty()) throw Error("there is no .x3test file in " + directory.string());
  return found;
}

/// The shorter spelling, unless a link on the way would make that another file.
fs::path tidied(const fs::path& path) {
  std::error_code unknown;
  fs::path shorter = path.lexically_normal();
  return shorter == path || fs::equivalent(shorter, path, unknown) ? shorter : path;
}

std::vector<TestResult> findTests(const std::vector<fs::path>& paths) {
  std::vector<TestResult> tests;
  std::set<fs::path> seen;
  try {
    for (const fs::path& path : paths) {
      for (const fs::path& file : fs::is_directory(path) ? testsUnder(path) : std::vector{path}) {
        if (seen.insert(fs::absolute(file).lexically_normal()).second) tests.push_back({tidied(file)});
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot search " + error.path1().string() + ": " + error.code().message());
  }
  std::sort(tests.begin(), tests.end(),
            [](const TestResult& a, const TestResult& b) { return a.path < b.path; });
  return tests;
}

/// A failure to run goes into the result.
template <class Action>
void attempt(TestResult& result, Action&& action) {
  const auto start = std::chrono::steady_clock::now();
  try {
    action();
  } catch (const LoadError& error) {
    result.error = error.diagnostic();
  } catch (const Error& error) {
    result.error = LoadError({result.path.string()}, error.what()).diagnostic();
  }
  result.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Runner {
 public:
  Runner(TestReport& report, const TestOptions& options)
      : results_(report.results), options_(options), headings_(results_.size()) {}

  void run(Coverage* coverage) {
    forEach(results_.size(),
            [&](std::size_t i) { attempt(results_[i], [&] { headings_[i].emplace(results_[i].path); }); });
    std::map<fs::path, std::vector<std::size_t>> byScene;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (headings_[i]) byScene[tidied(headings_[i]->scene)].push_back(i);
    }
    const std::vector<std::pair<fs::path, std::vector<std::size_t>>> groups(byScene.begin(), byScene.end());
    forEach(groups.size(), [&](std::size_t i) { runGroup(groups[i].first, groups[i].second, coverage); });
  }

 private:
  template <class Action>
  static void forEach(std::size_t count, const Action& action) {
    // Starting threads takes longer than one small test.
    count == 1 ? action(0) : tbb::parallel_for(std::size_t{0}, count, action);
  }

  void runGroup(const fs::path& path, const std::vector<std::size_t>& tests, Coverage* coverage) {
    std::optional<Scene> scene;
    TestResult loading;
    attempt(loading, [&] { scene = load(path, options_.load); });
    forEach(tests.size(), [&](std::size_t i) {
      TestResult& result = results_[tests[i]];
      const TestHeading& heading = *headings_[tests[i]];
      if (scene) {
        attempt(result, [&] { runTest(heading, *scene, options_, coverage, result); });
      } else if (const Diagnostic& error = *loading.error; error.location.line == 0) {
        result.error = {Problem::error, heading.sceneAt, error.location.file + ": " + error.message};
      } else {
        result.error = error;
      }
      const std::scoped_lock lock(progressMutex_);
      if (options_.onProgress) options_.onProgress(++done_, results_.size());
    });
  }

  std::vector<TestResult>& results_;
  const TestOptions& options_;
  std::vector<std::optional<TestHeading>> headings_;
  std::mutex progressMutex_;
  std::size_t done_ = 0;
};

}  // namespace

TestReport runTests(const std::vector<fs::path>& paths, const TestOptions& options) {
  TestReport report{findTests(paths)};
  Coverage coverage;
  const auto run = [&] { Runner(report, options).run(options.coverage ? &coverage : nullptr); };
  if (options.jobs == 0) {
    run();
  } else {
    tbb::task_arena(static_cast<int>(std::min<std::int64_t>(options.jobs, tbb::info::default_concurrency())))
        .execute(run);
  }
  coverage.fill(report);
  return report;
}

}  // namespace x3flow
