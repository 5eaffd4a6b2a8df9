// One run of a scene as a web page that needs no other file.
#pragma once

#include <x3flow/check.hpp>
#include <x3flow/testing.hpp>

namespace x3flow {

struct ReportOptions {
  std::uint64_t lastFrame = 0;
  /// Patterns for the fields of the timeline; by default timers, sensors and the ends of all ROUTEs.
  std::vector<std::string> watch;
  /// The run is this test's, and the page opens at its first mismatch.
  const FailedTest* test = nullptr;
  /// Told what part of the work is done, from 0 to 1.
  std::function<void(double)> onProgress;
};

/// Throws Error if x3flow was built without the page.
void requireReportPage();
/// Both play the run from its start. The first is the JSON that the second holds.
std::string reportData(Playback& playback, const ReportOptions& options);
std::string toReport(Playback& playback, const ReportOptions& options);
/// Whether these are the first 1,024 bytes of such a page.
bool isReport(std::string_view start);

}  // namespace x3flow
