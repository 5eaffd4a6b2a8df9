#pragma once

#include "analysis/testing/coverage.hpp"
#include "analysis/testing/test_file.hpp"

namespace x3flow {

/// Runs one test on its loaded scene. Throws Error if it is malformed. `coverage` may be null.
void runTest(const TestHeading& heading, const Scene& scene, const TestOptions& options, Coverage* coverage,
             TestResult& result);

}  // namespace x3flow
