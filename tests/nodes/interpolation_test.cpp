#include "tests/support/support.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow::test {
namespace {

Numbers valueAt(std::string_view node, double fraction, std::string_view output = "I.value_changed") {
  return Player(fmt::format("DEF I {}", node), fmt::format("0 I.set_fraction {}", fraction)).to(0)[output];
}

TEST_CASE("an interpolator holds its ends, and jumps at a repeated key") {
  const std::string_view node = "ScalarInterpolator { key [ 1 1 2 2 4 ] keyValue [ 5 6 8 0 4 ] }";
  CHECK(valueAt(node, -3) == Numbers{5});
  CHECK(valueAt(node, 1) == Numbers{5});
  CHECK(valueAt(node, 1.5) == Numbers{7});
  CHECK(valueAt(node, 2) == Numbers{0});
  CHECK(valueAt(node, 3) == Numbers{2});
  CHECK(valueAt(node, 9) == Numbers{4});
}

TEST_CASE("the value at a fraction does not depend on the fraction before") {
  Player play("DEF I ScalarInterpolator { key [ 1 1 2 ] keyValue [ 5 6 8 ] }",
              "0 I.set_fraction 1.5\n1 I.set_fraction 1");
  CHECK(play.sends("I.value_changed", 1) == "0=7 1=5");
}

TEST_CASE("before any input the output reads as the first value, and without keys it sends nothing") {
  Player play(
      "DEF I PositionInterpolator { key [ 0 1 ] keyValue [ 1 2 3, 4 5 6 ] } DEF E ScalarInterpolator { }",
      "0 E.set_fraction 1");
  CHECK(play.sends("E.value_changed", 1).empty());
  CHECK(play["I.value_changed"] == Numbers{1, 2, 3});
}

TEST_CASE("new keys count from the next fraction, in that world alone") {
  const Scene scene = sceneOf("DEF I ScalarInterpolator { key [ 0 1 ] keyValue [ 0 8 ] }");
  Player edited(scene, "0 I.set_fraction 0.5\n1 I.keyValue [ 0 2 ]\n2 I.set_fraction 0.5");
  CHECK(edited.sends("I.value_changed", 2) == "0=4 2=1");
  CHECK(Player(scene, "0 I.set_fraction 0.5").sends("I.value_changed", 2) == "0=4");
}

TEST_CASE("every vector target blends every lane of a block") {
  std::string scene = "DEF T TimeSensor { loop TRUE cycleInterval 4 }\n";
  for (int i = 1; i <= 21; ++i) {
    scene += numbered(R"(DEF P# PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, # 4 -8 ] }
      DEF Q# PositionInterpolator2D { key [ 0 1 ] keyValue [ 0 #, 8 # ] }
      DEF R# OrientationInterpolator { key [ 0 # ] keyValue [ 0 1 0 0, 0 1 0 3 ] }
      ROUTE T.fraction_changed TO P#.set_fraction  ROUTE T.fraction_changed TO Q#.set_fraction
      ROUTE T.fraction_changed TO R#.set_fraction )",
                      i);
  }
  onEveryVectorTarget([&] {
    Player play(scene);
    play.to(3);
    for (int i = 1; i <= 21; ++i) {
      CHECK(play[numbered("P#.value_changed", i)] == Numbers{0.75 * i, 3, -6});
      CHECK(play[numbered("Q#.value_changed", i)] == Numbers{6, 1.0 * i});
      CHECK(play[numbered("R#.value_changed", i)] == Numbers{0, 1, 0, 2.25 / i});
    }
  });
}

TEST_CASE("orientations take the short way round") {
  CHECK(valueAt("OrientationInterpolator { key [ 0 1 ] keyValue [ 0 0 1 0, 0 0 1 5.2831853 ] }", 0.5) ==
        Numbers{0, 0, -1, 0.5});
  // Halfway between quarter turns about x and y is the quaternion (1, 1, 0, 2) / sqrt 6.
  CHECK(valueAt("OrientationInterpolator { key [ 0 1 ] keyValue [ 1 0 0 1.5707963, 0 1 0 1.5707963 ] }",
                0.5) == Numbers{std::sqrt(0.5), std::sqrt(0.5), 0, 2 * std::acos(2 / std::sqrt(6))});
}

TEST_CASE("colours blend in HSV, by the shorter arc, and a grey borrows the other hue") {
  CHECK(valueAt("ColorInterpolator { key [ 0 1 ] keyValue [ 1 0 0, 0 1 0 ] }", 0.5) == Numbers{1, 1, 0});
  CHECK(valueAt("ColorInterpolator { key [ 0 1 ] keyValue [ 1 0 0, 0 0 1 ] }", 0.25) == Numbers{1, 0, 0.5});
  CHECK(valueAt("ColorInterpolator { key [ 0 1 ] keyValue [ 1 1 1, 0 0 1 ] }", 0.5) == Numbers{0.5, 0.5, 1});
}

TEST_CASE("lists hold their values key by key, and normals turn at constant speed") {
  CHECK(valueAt("CoordinateInterpolator2D { key [ 0 1 ] keyValue [ 0 0, 1 1,  4 0, 1 9 ] }", 0.25) ==
        Numbers{1, 0, 1, 3});
  CHECK(valueAt("NormalInterpolator { key [ 0 3 ] keyValue [ 1 0 0, 0 2 0 ] }", 1) ==
        Numbers{std::sqrt(0.75), 0.5, 0});
}

TEST_CASE("every vector target turns normals by any angle, and copes with zero and opposite ones") {
  std::string to;
  Numbers expected;
  for (int i = 0; i < 17; ++i) {
    const double angle = 3.14 * i / 16;
    to += fmt::format("{} {} 0,", 3 * std::cos(angle), 3 * std::sin(angle));
    expected.all.insert(expected.all.end(), {std::cos(angle / 2), std::sin(angle / 2), 0});
  }
  expected.all.insert(expected.all.end(), {1, 0, 0, 0, 0, 1});
  const std::string node =
      "NormalInterpolator { key [ 0 1 ] keyValue [" + repeated("1 0 0,", 19) + to + "0 0 0, -1 0 0 ] }";
  onEveryVectorTarget([&] { CHECK(valueAt(node, 0.5) == expected); });
}

TEST_CASE("the largest floats blend without overflow") {
  CHECK(valueAt("ScalarInterpolator { key [ 0 1 ] keyValue [ -3e38 3e38 ] }", 0.75) == Numbers{1.5e38});
  CHECK(valueAt("ScalarInterpolator { key [ 3e38 3.1e38 ] keyValue [ 1 2 ] }", 2e38) == Numbers{1});
}

TEST_CASE("an event that would overflow is dropped, with a warning") {
  Player play(
      "DEF I SplineScalarInterpolator { key [ 0 1 ] keyValue [ 3e38 3e38 ] keyVelocity [ 3e38 -3e38 ] }",
      "0 I.set_fraction 0.5");
  CHECK(play.sends("I.value_changed", 1).empty());
  REQUIRE(play.world.warnings().size() == 1);
  CHECK(has(toString(play.world.warnings()[0]), "scene:2:1: warning: I.value_changed overflowed"));
}

// Halfway through an interval, a Hermite spline is at (v0 + v1) / 2 + (T0 - T1) / 8.
TEST_CASE("splines take their tangents from their neighbours, from keyVelocity, or round a closed loop") {
  const auto spline = [](std::string_view fields, double at) {
    return valueAt(fmt::format("SplineScalarInterpolator {{ {} }}", fields), at);
  };
  CHECK(spline("key [ 0 1 2 ] keyValue [ 0 2 8 ]", 0.5) == Numbers{1 - 4.0 / 8});
  CHECK(spline("key [ 0 1 4 ] keyValue [ 0 2 8 ]", 0.5) == Numbers{1 - 1.5 * 4 / 8});
  CHECK(spline("key [ 0 1 4 ] keyValue [ 0 2 8 ]", 2.5) == Numbers{5 + 0.5 * 4 / 8});
  CHECK(spline("key [ 0 1 2 ] keyValue [ 0 2 8 ] keyVelocity [ 8 0 ]", 0.5) == Numbers{1 + (8.0 - 4) / 8});
  CHECK(spline("key [ 0 1 2 ] keyValue [ 0 2 8 ] keyVelocity [ 1 -1 1 ] normalizeVelocity TRUE", 0.5) ==
        Numbers{1 + 16.0 / 8});
  CHECK(spline("key [ 0 1 2 3 ] keyValue [ 0 4 -4 0 ] closed TRUE", 0.5) == Numbers{2 + (4.0 + 2) / 8});
  CHECK(valueAt("SplinePositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 32 0 -32 ] }", 0.25) ==
        Numbers{5, 0, -5});
}

TEST_CASE("about one axis, Squad blends its angles and those of its control points") {
  // Control angles are 0 and 0.4 - (0.8 - 0.4) / 4; halfway, (0.2 + 0.15) / 2.
  CHECK(valueAt("SquadOrientationInterpolator { key [ 0 1 2 ] keyValue [ 0 1 0 0, 0 1 0 0.4, 0 1 0 1.2 ] }",
                0.5) == Numbers{0, 1, 0, 0.175});
}

TEST_CASE("EaseInEaseOut speeds up, runs evenly and slows down") {
  const auto eased = [](double at) {
    return valueAt("EaseInEaseOut { key [ 0 1 ] easeInEaseOut [ 0 0.25, 0.5 0 ] }", at,
                   "I.modifiedFraction_changed");
  };
  CHECK(eased(0.125) == Numbers{0.05});
  CHECK(eased(0.375) == Numbers{0.4});
  CHECK(eased(0.75) == Numbers{0.9});
  CHECK(eased(1) == Numbers{1});
}

TEST_CASE("a sequencer sends once for each interval that it enters") {
  Player play(
      R"(DEF T TimeSensor { loop TRUE cycleInterval 2 } DEF S IntegerSequencer { key [ 0 0.5 0.75 ] keyValue [ 7 7 9 ] }
                 ROUTE T.fraction_changed TO S.set_fraction)");
  CHECK(play.sends("S.value_changed", 2.5) == "0=7 1=7 1.5=9 2.125=7");
}

TEST_CASE("next and previous step a sequencer round, from its first value") {
  Player play("DEF S IntegerSequencer { key [ 0 1 2 ] keyValue [ 7 8 9 ] }",
              "0 S.next TRUE\n1 S.next FALSE\n2 S.previous TRUE\n3 S.next TRUE\n4 S.next TRUE");
  CHECK(play.sends("S.value_changed", 4) == "0=7 2=9 3=7 4=8");
}

TEST_CASE("keys that decrease or do not match their values are warned of, and stay in bounds") {
  const Scene scene = sceneOf("DEF I ScalarInterpolator { key [ 0 1 0.5 2 ] keyValue [ 1 2 ] }");
  CHECK(warningsOf(scene) ==
        "2:28: I has keys that decrease, from 1 to 0.5\n2:46: I has 2 values in keyValue for 4 keys; it "
        "needs one for each");
  CHECK(Player(scene, "0 I.set_fraction 1.5").to(0)["I.value_changed"] == Numbers{2});
}

}  // namespace
}  // namespace x3flow::test
