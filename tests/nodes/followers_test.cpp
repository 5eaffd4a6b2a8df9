#include "tests/support/support.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace x3flow::test {
namespace {

struct Case {
  std::string_view prefix, suffix, from, to;
  /// The value that is `share` of the way.
  Numbers (*partWay)(double share);
};

const std::array<Case, 7> everyType{{
    {"Scalar", "", "1", "3", [](double s) { return Numbers{1 + 2 * s}; }},
    {"Position", "2D", "0 1", "2 1",
     [](double s) {
       return Numbers{2 * s, 1};
     }},
    {"Position", "", "0 0 0", "1 2 3",
     [](double s) {
       return Numbers{s, 2 * s, 3 * s};
     }},
    {"Color", "", "1 0 0", "0 1 0",
     [](double s) {
       return Numbers{1 - s, s, 0};
     }},
    {"Orientation", "", "0 1 0 1", "0 1 0 3",
     [](double s) {
       return Numbers{0, 1, 0, 1 + 2 * s};
     }},
    {"TexCoord", "2D", "[0 0, 1 1]", "[1 0, 1 3]",
     [](double s) {
       return Numbers{s, 0, 1, 1 + 2 * s};
     }},
    {"Coordinate", "", "[0 0 0, 1 1 1]", "[1 0 0, 1 1 3]",
     [](double s) { return Numbers{s, 0, 0, 1, 1, 1 + 2 * s}; }},
}};

Player stepOf(const Case& type, std::string_view kind, std::string_view fields) {
  return Player(fmt::format("DEF F {0}{1}{2} {{ initialValue {3} initialDestination {3} {4} }}", type.prefix,
                            kind, type.suffix, type.from, fields),
                fmt::format("1 F.set_destination {}", type.to));
}

TEST_CASE(
    "an order-1 damper of any type covers 63.2% of the way in tau, and ends exactly on its destination") {
  for (const Case& type : everyType) {
    Player play = stepOf(type, "Damper", "order 1 tau 0.5");
    CHECK(play.to(1.5)["F.value_changed"] == type.partWay(1 - std::exp(-1)));
    CHECK(play.to(9).text("F.value_changed") == type.to);
    CHECK(play.text("F.isActive") == "FALSE");
  }
}

TEST_CASE("a chaser of any type follows half a cosine, and ends after its duration") {
  for (const Case& type : everyType) {
    Player play = stepOf(type, "Chaser", "duration 3");
    CHECK(play.to(2)["F.value_changed"] == type.partWay(0.25));
    CHECK(play.sends("F.isActive", 9) == "4=FALSE");
    CHECK(play.text("F.value_changed") == type.to);
  }
}

TEST_CASE("a default damper follows the standard's recurrence") {
  // Three stages with a = exp(-1/3) leave a^9 (1 + 9 b + 45 b^2) of a step after nine frames, where b = 1 -
  // a.
  const double b = 1 - std::exp(-1.0 / 3);
  Player play("DEF F ScalarDamper { }", "0 F.set_destination 1");
  play.fps = 10;
  CHECK(play.to(0.9)["F.value_changed"] == Numbers{1 - std::exp(-3) * (1 + 9 * b + 45 * b * b)});
}

TEST_CASE("dampers side by side keep their own order, tau and rest") {
  std::string scene;
  for (int i = 1; i <= 40; ++i) {
    scene += fmt::format("DEF F{0} ScalarDamper {{ order {1} tau {0} initialDestination {2} }}\n", i,
                         i % 2 + 1, i % 5);
  }
  Player play(scene);
  play.to(1);
  for (int i = 1; i <= 40; ++i) {
    const double left = std::exp(-1.0 / i) * (1 + (i % 2) * 8 * (1 - std::exp(-0.125 / i)));
    CHECK(play[numbered("F#.value_changed", i)] == Numbers{(i % 5) * (1 - left)});
  }
}

/// The goal P and the angle of the goal R are a quarter of the time, until they stop at 2 s.
constexpr std::string_view movingGoals = R"(DEF T TimeSensor { cycleInterval 64 loop TRUE }
  DEF P PositionInterpolator { key [ 0 0.03125 ] keyValue [ 0 0 0, 0.5 0 0 ] }
  DEF R OrientationInterpolator { key [ 0 0.03125 ] keyValue [ 0 1 0 0, 0 1 0 0.5 ] }
  ROUTE T.fraction_changed TO P.set_fraction  ROUTE T.fraction_changed TO R.set_fraction
)";
double goalAt(int frame) { return std::min(frame, 16) / 32.0; }

TEST_CASE("on every vector target, dampers that follow a moving goal keep to the recurrence") {
  constexpr int count = 19;
  std::string scene(movingGoals);
  for (int i = 1; i <= count; ++i) {
    scene += fmt::format(R"(DEF P{0} PositionDamper {{ order {1} tau {2} tolerance 0 }}
      DEF R{0} OrientationDamper {{ order {1} tau {2} tolerance 0 }}
      ROUTE P.value_changed TO P{0}.set_destination  ROUTE R.value_changed TO R{0}.set_destination )",
                         i, i % 5 + 1, i / 20.0);
  }
  onEveryVectorTarget([&] {
    Player play(scene);
    play.to(2.5);
    for (int i = 1; i <= count; ++i) {
      std::vector<double> stages(i % 5 + 2);
      for (int frame = 1; frame <= 20; ++frame) {
        stages[0] = goalAt(frame - 1);
        for (std::size_t k = 1; k < stages.size(); ++k)
          stages[k] = stages[k - 1] + (stages[k] - stages[k - 1]) * std::exp(-2.5 / i);
      }
      CHECK(play[numbered("P#.value_changed", i)] == Numbers{stages.back(), 0, 0});
      CHECK(play[numbered("R#.value_changed", i)] == Numbers{0, 1, 0, stages.back()});
    }
  });
}

TEST_CASE("a chaser that follows a moving goal eases in each frame's change") {
  Player play(std::string(movingGoals) + R"(DEF PC PositionChaser { } DEF RC OrientationChaser { }
    ROUTE P.value_changed TO PC.set_destination  ROUTE R.value_changed TO RC.set_destination)");
  for (int now = 2; now <= 26; ++now) {
    double sum = 0;
    for (int frame = 1; frame <= now; ++frame)
      sum += (goalAt(frame) - goalAt(frame - 1)) *
             (1 - std::cos(std::numbers::pi * std::min(now - frame, 8) / 8)) / 2;
    CHECK(play.to(now / 8.0)["PC.value_changed"] == Numbers{sum, 0, 0});
    CHECK(play["RC.value_changed"] == Numbers{0, 1, 0, sum});
  }
}

TEST_CASE("a chaser adds up overlapping changes") {
  Player play("DEF F ScalarChaser { duration 2 }", "0 F.set_destination 4\n1 F.set_destination 2");
  CHECK(play.to(2)["F.value_changed"] == Numbers{4 - 2 * 0.5});
}

TEST_CASE("set_value jumps and then travels back; the same value to both inputs jumps and stays") {
  Player back("DEF F ScalarDamper { order 1 tau 1 }", "1 F.set_value 5");
  CHECK(back.to(1)["F.value_changed"] == Numbers{5});
  CHECK(back.to(2)["F.value_changed"] == Numbers{5 * std::exp(-1)});
  for (const char* node : {"DEF F ScalarDamper { }", "DEF F ScalarChaser { }"}) {
    CHECK(Player(node, "1 F.set_value 5\n1 F.set_destination 5").sends("F.value_changed", 3) == "0=0 1=5");
  }
}

TEST_CASE("a follower that takes no time forwards in the same timestamp") {
  for (const char* node : {"DEF F ScalarDamper { order 0 }", "DEF F ScalarDamper { tau 0 }",
                           "DEF F ScalarChaser { duration 0 }"}) {
    CHECK(Player(node, "1 F.set_destination 5").sends("F.value_changed", 3) == "0=0 1=5");
  }
}

TEST_CASE("a new tau counts from its event on") {
  Player play("DEF F ScalarDamper { order 1 tau 1 initialValue 1 }", "1 F.tau 0.5");
  CHECK(play.to(2)["F.value_changed"] == Numbers{std::exp(-3)});
}

TEST_CASE("a damper far from the origin still comes to rest") {
  Player play("DEF F ScalarDamper { }", "0 F.set_destination 1e6");
  play.fps = 60;
  CHECK(play.to(20).text("F.isActive") == "FALSE");
}

TEST_CASE("a damper of any type comes to rest with tolerance 0") {
  // 1e-7 of a step of about 1 is left after 16 tau.
  for (const Case& type : everyType) {
    Player play = stepOf(type, "Damper", "order 1 tau 0.5 tolerance 0");
    CHECK(play.to(8).text("F.isActive") == "TRUE");
    CHECK(play.to(11).text("F.isActive") == "FALSE");
  }
}

TEST_CASE("elements that a longer list adds set out from the last one") {
  for (const char* node :
       {"DEF F CoordinateDamper { order 1 tau 1.442695 }", "DEF F CoordinateChaser { duration 2 }"}) {
    CHECK(Player(node, "0 F.set_destination [ 2 0 0, 0 4 0 ]").to(1)["F.value_changed"] ==
          Numbers{1, 0, 0, 0, 2, 0});
  }
}

std::string original(std::string_view name, std::string_view interface, std::string_view fields = "") {
  return fmt::format("EXTERNPROTO {0} [ {1} ] \"Dampers.wrl#{0}\" DEF F {0} {{ {2} }}", name, interface,
                     fields);
}

TEST_CASE("the original dampers of every type run natively, with order 1 and tau 1") {
  constexpr std::array names{"ScalarDamper",      "Position2fDamper", "PositionDamper",  "ColorDamper",
                             "OrientationDamper", "TexCoordDamper",   "CoordinateDamper"};
  constexpr std::array types{"SFFloat", "SFVec2f", "SFVec3f", "SFColor", "SFRotation", "MFVec2f", "MFVec3f"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Scene scene = sceneOf(
        original(names[i], fmt::format("eventIn {0} set_input eventOut {0} output_changed", types[i]),
                 fmt::format("initial_input {} initial_output {}", everyType[i].to, everyType[i].from)));
    CHECK(warningsOf(scene).empty());
    CHECK(Player(scene).to(1)["F.output_changed"] == everyType[i].partWay(1 - std::exp(-1)));
  }
}

TEST_CASE("the second edition adds takeFirstInput, negTau and transparency_changed") {
  Player position(original("PositionDamper", "eventIn SFVec3f set_destination"),
                  "1 F.set_destination 2 0 0\n2 F.set_destination 0 0 0");
  CHECK(position.to(1)["F.value_changed"] == Numbers{2, 0, 0});
  CHECK(position.to(3)["F.value_changed"] == Numbers{2 * std::exp(-1), 0, 0});

  Player colour(original("ColorDamper", "eventIn SFColor set_destination", "negTau 0.5"),
                "0 F.set_destination 0 0 1\n1 F.set_destination 0 0 0");
  CHECK(colour.to(2)["F.value_changed"] == Numbers{0, 0, (1 - std::exp(-1)) * std::exp(-2)});

  Player scalar(original("ScalarDamper", "eventIn SFFloat set_destination", "tau 0"),
                "1 F.set_destination 0.5");
  CHECK(scalar.sends("F.transparency_changed", 2) == "0=1 1=0.75");
}

TEST_CASE("a damper PROTO runs natively if it holds a Script, and is otherwise expanded") {
  const auto declared = [](std::string_view body) {
    return Player(fmt::format("PROTO ScalarDamper [ eventIn SFFloat set_input eventOut SFFloat "
                              "output_changed exposedField SFFloat tau 2 ]"
                              "{{ {} }} DEF F ScalarDamper {{ }}",
                              body),
                  "0 F.set_input 1");
  };
  CHECK(declared("Script { eventIn SFFloat in IS set_input }").to(2)["F.output_changed"] ==
        Numbers{1 - std::exp(-1)});
  CHECK(
      declared(
          "ScalarInterpolator { key 0 keyValue 7 set_fraction IS set_input value_changed IS output_changed }")
          .to(2)["F.output_changed"] == Numbers{7});
}

TEST_CASE("an original damper takes a set_tau that its interface declares") {
  Player play(
      R"(EXTERNPROTO ScalarDamper [ eventIn SFFloat set_input eventOut SFFloat output_changed eventIn SFFloat set_tau ] "Dampers.wrl"
                 DEF D ScalarDamper { })",
      "0 D.set_tau 0.5\n1 D.set_input 1");
  CHECK(play.to(2)["D.output_changed"] == Numbers{1 - std::exp(-2)});
}

TEST_CASE(
    "dampers on their way are the same after a restore, and after edits that move them to other lanes") {
  constexpr int count = 40;
  std::string scene = R"(
    DEF Clock TimeSensor { loop TRUE }
    DEF Goal OrientationInterpolator { key [ 0 1 ] keyValue [ 1 0 0 1, 0 1 0 2 ] }
    ROUTE Clock.fraction_changed TO Goal.set_fraction)";
  for (int i = 0; i < count; ++i) {
    scene += fmt::format(
        " DEF D{0} OrientationDamper {{ order {1} tau 0.{2} }}"
        " ROUTE Goal.value_changed TO D{0}.set_destination",
        i, 1 + i / 9, 1 + i % 7);
  }
  World plain(sceneOf(scene));
  World edited(plain.scene());
  const auto compareOver = [&](int firstFrame, int lastFrame) {
    for (int frame = firstFrame; frame <= lastFrame; ++frame) {
      plain.step(frame / 8.0);
      edited.step(frame / 8.0);
      for (int i = 3; i < count; ++i) {
        const std::string name = numbered("D#.value_changed", i);
        REQUIRE(plain.value(plain.field(name)) == edited.value(edited.field(name)));
      }
    }
  };
  compareOver(0, 4);
  const Snapshot saved = edited.snapshot();
  edited.step(7);
  edited.restore(saved);
  compareOver(5, 9);
  for (int i = 0; i < 3; ++i) edited.removeNode(edited.node(numbered("D#", i)));
  compareOver(10, 14);
  edited.addNode("OrientationDamper", "Deep", {{"order", Value::of(5)}});
  compareOver(15, 19);
  CHECK(edited.get(edited.field<bool>("D39.isActive")));
}

}  // namespace
}  // namespace x3flow::test
