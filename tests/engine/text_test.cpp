#include "tests/support/support.hpp"

#include <cmath>

namespace x3flow::test {
namespace {

TEST_CASE("rounded floats are written as printf writes them") {
  // Ties, carries into another digit, and both edges of the range that has no exponent.
  std::vector<float> numbers{0,           0.5,         2.5,        0.125, 0.375,     1234.5,    9.9999995F,
                             0.99999994F, 1e-4F,       1.0001e-4F, 9.5,   999999.5F, 999999.4F, 1e6F,
                             16777216,    999999936.F, 1e-40F,     3e38F, 100,       0.001F};
  for (int i = -1000; i < 2000; ++i) numbers.push_back(std::pow(10.F, static_cast<float>(i) / 199));
  for (const float size : numbers) {
    for (int digits = 1; digits <= 9; ++digits) {
      const float number = digits % 2 == 0 || size == 0 ? size : -size;
      std::array<char, 32> expected{};
      std::snprintf(expected.data(), expected.size(), "%.*g", digits, double{number});
      std::string text;
      appendClassic(text, Value::of(number), nullptr, digits);
      REQUIRE(text == expected.data());
    }
  }
}

TEST_CASE("a rounded zero has no sign") {
  std::string text;
  appendClassic(text, Value::of(Vec2f{-0.F, -0.25F}), nullptr, 6);
  CHECK(text == "0 -0.25");
}

}  // namespace
}  // namespace x3flow::test
