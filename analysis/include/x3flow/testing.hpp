// Runs .x3test files, as `x3flow test` does.
//
//   const x3flow::TestReport report = x3flow::runTests({"scenes"});
//   if (!report.passed()) std::cerr << toString(report);
#pragma once

#include <x3flow/explain.hpp>
#include <x3flow/load.hpp>

#include <functional>

namespace x3flow {

struct TestOptions {
  /// Writes the trace of each test whose other expectations hold, instead of comparing with it.
  bool update = false;
  /// Fills TestReport::unfiredRoutes.
  bool coverage = false;
  /// 0 for one on each core.
  unsigned jobs = 0;
  /// For tests that give no `origin` of their own.
  std::optional<double> origin;
  LoadOptions load;
  /// Told of each test that has finished, from any thread but one at a time.
  std::function<void(std::size_t done, std::size_t total)> onProgress;
};

struct TestFailure {
  /// The expectation, the line of the trace, or the warning.
  Location location;
  std::string message;
  /// For a test's first few failures.
  Explanation explanation;
};

struct TestResult {
  [[nodiscard]] bool passed() const { return !error && failures.empty(); }

  std::filesystem::path path;
  /// Why it could not be run, or its trace not be read or written.
  std::optional<Diagnostic> error;
  /// In order of time.
  std::vector<TestFailure> failures;
  /// If its trace was written: how many events that holds.
  std::optional<std::size_t> tracedEvents;
  double seconds = 0;
};

struct UnfiredRoute {
  Location location;
  /// `A.b TO C.d`
  std::string text;
};

struct TestReport {
  [[nodiscard]] bool passed() const;

  /// By path.
  std::vector<TestResult> results;
  /// With TestOptions::coverage. A ROUTE in a PROTO counts once, and has fired if it did in any instance.
  std::size_t routeCount = 0;
  std::vector<UnfiredRoute> unfiredRoutes;
};

/// Each path is a test file, or a directory that is searched for them. Throws Error if one holds none.
TestReport runTests(const std::vector<std::filesystem::path>& paths, const TestOptions& options = {});

/// The failures, the coverage and a closing count. Errors are only counted.
std::string toString(const TestReport& report);
std::string toJunit(const TestReport& report);

}  // namespace x3flow
