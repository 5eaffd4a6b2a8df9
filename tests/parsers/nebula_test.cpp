#include "tests/support/support.hpp"

#include <cmath>
#include <numbers>

namespace x3flow::test {
namespace {

// Two groups of one joint. The first moves through x = 0, 4, 8 and turns by quarters; the second is at y = 8.
constexpr std::string_view keys = R"(key 0 0 0 0
key 0 0 0 1
key 4 0 0 0
key 0 0 0.70710678 0.70710678
key 8 0 0 0
key 0 0 -1 0
)";

std::string textClip(std::string_view groupLine = "group 3 0 3 2 1 0 repeat",
                     std::string_view isAnimated = "1 ") {
  const std::string flag(isAnimated);
  return "type nanim2\nnumgroups 2\nnumkeys 6\n" + std::string(groupLine) + "\ncurve linear 0 " + flag +
         "0 0 0 0\ncurve quat 1 " + flag + "0 0 0 1\ncurve none -1 " + flag + "2 2 2 0\n" +
         std::string(keys) +
         "group 3 0 4 0 0.5 2 clamp\ncurve none -1 0 8 0 0\ncurve none -1 0 0 0 1\ncurve none -1 1 1 1 0\n";
}

template <class... Numbers>
std::string bytesOf(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

/// One group with a step curve, and `spare` more keys.
std::string binaryClip(bool hasFade, bool hasWideType, bool hasIsAnimated, int firstKey = 0, int spare = 0) {
  return "2XAN" + bytesOf(1, 2 + spare, 1, 0, 2, 1, 0.5F) + (hasFade ? bytesOf(3.0F) : "") + bytesOf(1) +
         (hasWideType ? bytesOf(1) : bytesOf(std::int16_t{1})) + bytesOf(firstKey) +
         (hasIsAnimated ? bytesOf(1) : "") +
         bytesOf(0.0F, 0.0F, 0.0F, 0.0F, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F, 7.0F, 8.0F) +
         std::string(16 * static_cast<std::size_t>(spare), '\0');
}

struct Clips {
  Numbers sample(std::string_view file, double time, std::size_t curve = 0) {
    Vec4f value;
    loadClip(folder.write("clip", file))->sample(0, time, curve, {&value, 1});
    return Numbers(Value::of(value));
  }
  std::string error(std::string_view file) {
    return command({"run", folder.write("clip", file)}).err.substr((folder / "clip").size());
  }
  Player play(const std::string& scene, std::string_view events) {
    folder.write("clip.nanim2", textClip());
    return Player(load(folder.write("scene.x3dv", "#X3D V4.0 utf8\n" + scene)), events);
  }

  ScratchFolder folder;
};

TEST_CASE_FIXTURE(Clips, "a curve blends its interleaved keys, and repeats or clamps") {
  CHECK(sample(textClip(), 1.25) == Numbers{5, 0, 0, 0});
  CHECK(sample(textClip(), 2.5) == Numbers{4, 0, 0, 0});
  CHECK(sample(textClip(), 3e6 + 1.25) == Numbers{5, 0, 0, 0});
  CHECK(sample(textClip(), -1.5) == Numbers{8, 0, 0, 0});
  CHECK(sample(textClip(), 7, 2) == Numbers{2, 2, 2, 0});
  CHECK(sample(textClip("group 3 0 3 2 1 clamp"), 2.5) == Numbers{8, 0, 0, 0});
  CHECK(sample(textClip("group 3 2 3 2 1 clamp", ""), 2.5) == Numbers{2, 0, 0, 0});
}

TEST_CASE_FIXTURE(Clips, "quaternions slerp the short way, by negating the first") {
  const double eighth = std::numbers::pi / 8;
  CHECK(sample(textClip(), 0.5, 1) == Numbers{0, 0, std::sin(eighth), std::cos(eighth)});
  CHECK(sample(textClip(), 1.5, 1) == Numbers{0, 0, -std::sin(3 * eighth), -std::cos(3 * eighth)});
}

TEST_CASE_FIXTURE(Clips,
                  "a binary file is read in its old, new and mixed layouts, and mapped when it is large") {
  for (const std::string& file :
       {binaryClip(true, true, true), binaryClip(false, false, false), binaryClip(true, false, true),
        binaryClip(false, false, false, 0, 100000)}) {
    CHECK(sample(file, 0.4) == Numbers{1, 2, 3, 4});
    CHECK(sample(file, 0.9) == Numbers{5, 6, 7, 8});
    CHECK(sample(file, 1) == Numbers{1, 2, 3, 4});
  }
}

TEST_CASE_FIXTURE(Clips, "a clip that is cut short or inconsistent is an error, with its line or byte") {
  CHECK(has(error(binaryClip(true, true, true, 1)),
            ": error: at byte 40: this curve's keys run from 1 to 2, outside the pool of 2"));
  CHECK(has(error("2XAN" + bytesOf(2'000'000'000, 2'000'000'000)), "at byte 4: its 2000000000 groups"));
  const std::string whole = binaryClip(true, true, true);
  for (std::size_t size = 4; size < 50; ++size) CHECK(has(error(whole.substr(0, size)), "at byte"));
  CHECK(has(error(textClip("group 3 0 4 2 1 clamp")), ":5:7: error: this curve's keys run from 0 to 6"));
  CHECK(has(error(textClip().substr(0, textClip().find("key 8"))),
            ":11: error: the file ends after 1 of its 2 groups"));
  CHECK(has(error("type nanim2\nnumgroups 1\nnumkeys 0\ngroup 2000000000 0 0 0 1 clamp"),
            "0 of its 2000000000 curves"));
}

TEST_CASE_FIXTURE(Clips, "a clip plays by itself, also as an Inline") {
  CHECK(has(command({"run", folder.write("clip", textClip()), "--at", "0.5"}).out,
            "Curves.value_changed  [2 0 0 0, "));
  CHECK(play("DEF In Inline { url \"clip.nanim2\" }", "").to(1)["In/Curves.value_changed"].all[0] == 4);
}

TEST_CASE_FIXTURE(Clips, "curves drive their targets, and a parent's scale does not scale its child") {
  Player one = play("DEF J HAnimJoint { } DEF C AnimationCurves { url \"clip.nanim2\" targets USE J }",
                    "0 C.set_fraction 0.33333333");
  CHECK(one.to(0)["J.@world"] == Numbers{0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 4, 0, 0, 1});
  CHECK(one["C.duration_changed"] == Numbers{3});
  CHECK(play("DEF D HAnimDisplacer { } DEF C AnimationCurves { url \"clip.nanim2\" targets USE D }",
             "0 C.set_time 0.25")
            .to(0)["D.weight"] == Numbers{1});

  const std::string joint = "curve none -1 1 0 0 0\ncurve none -1 0 0 0 1\ncurve none -1 3 3 3 0\n";
  folder.write("two", "type nanim2\nnumgroups 1\nnumkeys 0\ngroup 6 0 1 0 1 clamp\n" + joint + joint);
  Player two = play(
      "DEF A Transform { children DEF B Transform { } } DEF C AnimationCurves { url \"two\" targets [ USE A "
      "USE B ] }",
      "0 C.set_time 0");
  CHECK(two.to(0)["B.@world"] == Numbers{3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 4, 0, 0, 1});
}

TEST_CASE_FIXTURE(Clips, "a new group fades in over its fadeInFrames") {
  Player fade = play("DEF T Transform { } DEF C AnimationCurves { url \"clip.nanim2\" targets USE T }",
                     "0 C.set_time 1\n1 C.group 1\n3 C.group 7");
  CHECK(fade.to(1.25)["T.translation"] == Numbers{3, 2, 0});
  CHECK(fade["T.rotation"] == Numbers{0, 0, 1, 0.75 * std::numbers::pi / 2});
  CHECK(fade.to(2)["T.translation"] == Numbers{0, 8, 0});
  CHECK(fade.sends("T.translation", 2.9).empty());
  fade.to(3);
  CHECK(fade.text("C.group") + fade.text("C.duration_changed") == "12");
}

TEST_CASE_FIXTURE(Clips, "the group that fades does not jump when the time is restarted") {
  Player fade = play("DEF T Transform { } DEF C AnimationCurves { url \"clip.nanim2\" targets USE T }",
                     "0 C.set_time 1\n1 C.group 1\n1.25 C.set_time 0");
  CHECK(fade.to(1.25)["T.translation"] == Numbers{0.75 * 4.5, 2, 0});
  CHECK(has(error(textClip("group 3 0 3 2 1 0")), ":4:17: error: expected clamp or repeat"));
}

}  // namespace
}  // namespace x3flow::test
