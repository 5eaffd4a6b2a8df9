// Runs .x3test files, as `x3flow test` does.
//
//   const x3flow::TestReport report = x3flow::runTests({"scenes"});
//   if (!report.passed()) std::cerr << toString(report);
#pragma once

#include <x3flow/explain.hpp>
#include <x3flow/load.hpp>

#include <functional>

namespace x3flow {

struct FailedTest;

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
  /// Told of each test that fails, on the thread that ran it. An Error that it throws becomes the test's.
  std::function<void(const FailedTest&)> onFailure;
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

/// What a field should be from one frame to another.
struct ExpectedValue {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  Value value;
};

/// The first failure that concerns a field, and all that the test says about that field.
struct Mismatch {
  AnyField field;
  std::uint64_t frame = 0;
  /// Of a list: the first that differs.
  std::size_t element = 0;
  /// Its `expect` lines, and the events in the trace that are written as numbers.
  std::vector<ExpectedValue> expectations, traced;
};

struct FailedTest {
  const TestResult& result;
  /// With the test's events, to be rewound and played again.
  Playback& playback;
  std::uint64_t lastFrame = 0;
  std::optional<Mismatch> mismatch;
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
