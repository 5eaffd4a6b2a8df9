#include "tests/support/support.hpp"

#include <cmath>
#include <numbers>

namespace x3flow::test {
namespace {

constexpr double pi = std::numbers::pi;

Numbers placeOf(std::string_view figure, double time, std::string_view node = "Box1",
                std::string_view events = "") {
  const std::vector<double> matrix =
      Player(loadText(figure), events).to(time)[std::string(node) + ".@world"].all;
  return {matrix[12], matrix[13], matrix[14]};
}

std::string errorIn(std::string_view figure) {
  try {
    loadText(figure, "f.mm");
  } catch (const LoadError& error) {
    return error.what();
  }
  return "loaded";
}

constexpr std::string_view swing = "rotate-animate z,1,.25 drawBox 0,-1,-1,2,1,1";

TEST_CASE("a scheme is interpolated, and wraps after nine seconds") {
  CHECK(placeOf(swing, 0) == Numbers{std::sqrt(0.5), std::sqrt(0.5), 0});
  CHECK(placeOf(swing, 0.5) == Numbers{std::cos(pi / 8), std::sin(pi / 8), 0});
  CHECK(placeOf(swing, 9) == Numbers{1, 0, 0});
  CHECK(placeOf(swing, 18) == placeOf(swing, 0));
  CHECK(placeOf("translate-animate y,3,2 drawBox 0,0,0,0,0,0", 8.5) == Numbers{0, -4, 0});
}

TEST_CASE("a turn of more than pi goes the long way") {
  CHECK(placeOf("rotate-animate z,0,1.5 drawBox 0,0,0,2,0,0", 0.5) ==
        Numbers{std::cos(0.75 * pi), std::sin(0.75 * pi), 0});
  CHECK(placeOf("rotate-animate z,5,-3 drawBox 0,0,0,2,0,0", 0.25) == Numbers{0, -1, 0});
}

TEST_CASE("braces push and pop, -initial statements go first, and a comment names a block") {
  const char* figure = R"(translate x,1
    // left arm
    { translate y,2 drawBox 0,0,0,0,0,0 }
    rotate-initial z,.5 // a remark
    {drawBox -1,-1,-1,1,1,3}
    // Box1
    { })";
  CHECK(placeOf(figure, 0) == Numbers{-2, 1, 0});
  CHECK(placeOf(figure, 0, "Box2") == Numbers{0, 1, 1});
  CHECK(placeOf(figure, 0, "left_arm") == Numbers{0, 1, 0});
  CHECK(loadText(figure).node("a_remark") == NodeId::null);
  CHECK(loadText(figure).warnings().empty());
  CHECK(placeOf("// Move1\n{ translate-animate x,4,1 }", 2, "Move1") == Numbers{3, 0, 0});
}

TEST_CASE("a scheme of the file's own has its own period, and may be smooth") {
  const std::string figure = "scheme hop 0,8,0\ntranslate-animate x,hop,1 drawBox 0,0,0,0,0,0";
  CHECK(placeOf(figure, 10.25) == Numbers{2, 0, 0});
  // With level tangents at both ends, it is 8 (3u^2 - 2u^3).
  CHECK(placeOf("interpolation smooth\n" + figure, 0.25) == Numbers{1.25, 0, 0});
}

TEST_CASE("a drag sensor can scrub a figure, which then stops running by itself") {
  ScratchFolder folder;
  folder.write("f.mm", "translate-animate x,4,1 drawBox 0,0,0,0,0,0");
  Player play(load(folder.write("s.x3dv", R"(#X3D V4.0 utf8
    DEF F Inline { url "f.mm" } IMPORT F.Clock DEF Slider PlaneSensor { } ROUTE Slider.translation_changed TO Clock.set_translation)")),
              "2 drag Slider 0 0 0 to 6 0 0\n4 F/Clock.running TRUE");
  CHECK(play.to(1)["F/Move1.translation"] == Numbers{2, 0, 0});
  CHECK(play.to(3)["F/Move1.translation"] == Numbers{7, 0, 0});
  CHECK(play.to(5)["F/Move1.translation"] == Numbers{8, 0, 0});
}

TEST_CASE("a fault in a figure has its line") {
  CHECK(errorIn("rotate x,1\nrotat x,1") ==
        "f.mm:2:1: error: expected a statement, found 'rotat'; did you mean rotate?");
  CHECK(errorIn("rotate x\nrotate x,1") == "f.mm:1:9: error: expected a number, found 'rotate'");
  CHECK(has(errorIn("rotate-animate x,6,1"), "f.mm:1:18: error: expected a scheme"));
  CHECK(errorIn("rotate x,1\n{ { }") == "f.mm:2:1: error: this '{' is never closed");
  CHECK(errorIn("rotate x,1 }") == "f.mm:1:12: error: this '}' closes nothing");
  CHECK(has(errorIn("rotate-animate x,0,1e30"), "turns more than 1000 times"));
  CHECK(has(errorIn("Rotate x,1"), "f.mm:1:1: error: expected a statement"));
}

}  // namespace
}  // namespace x3flow::test
