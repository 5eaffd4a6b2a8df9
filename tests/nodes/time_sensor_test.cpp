#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

constexpr std::string_view once = "DEF T TimeSensor { cycleInterval 2 }";
constexpr std::string_view looping = "DEF T TimeSensor { cycleInterval 2 loop TRUE }";

TEST_CASE("a looping timer reads 1 at each cycle's end, and cycleTime is the cycle's start") {
  Player play(looping);
  play.fps = 1;
  CHECK(play.sends("T.fraction_changed", 4) == "0=0 1=0.5 2=1 3=0.5 4=1");
  Player skipping("DEF T TimeSensor { cycleInterval 0.375 loop TRUE }");
  skipping.fps = 1;
  CHECK(skipping.sends("T.cycleTime", 2) == "0=0 1=0.75 2=1.875");
}

TEST_CASE("a frame that lands on a cycle's end to within rounding is on it") {
  Player play("DEF T TimeSensor { cycleInterval 0.1 loop TRUE }");
  play.fps = 10;
  CHECK(play.sends("T.fraction_changed", 0.7) == "0=0 0.1=1 0.2=1 0.3=1 0.4=1 0.5=1 0.6=1 0.7=1");
}

TEST_CASE("the last outputs are those of the true end") {
  Player play(once, "0 T.startTime 0.0625\n1 T.stopTime 1.5625");
  CHECK(play.sends("T.isActive", 3) == "0.125=TRUE 1.625=FALSE");
  CHECK(play["T.fraction_changed"] == Numbers{0.75});
  CHECK(play["T.time"] == Numbers{1.5625});
  CHECK(play["T.elapsedTime"] == Numbers{1.5});
}

TEST_CASE("a running timer neither stores nor echoes startTime, or a stopTime before its start") {
  Player play(once, "1 T.startTime now\n1.5 T.startTime now\n1.5 T.stopTime 0.5");
  CHECK(play.sends("T.startTime", 2) == "1=1");
  CHECK(play["T.stopTime"] == Numbers{0});
  CHECK(play["T.fraction_changed"] == Numbers{0.5});
}

TEST_CASE("a startTime in the frame where a run ends restarts it, with no isActive") {
  Player play(once, "0 T.startTime now\n2 T.startTime now");
  CHECK(play.sends("T.isActive", 5) == "0=TRUE 4=FALSE");
}

TEST_CASE("loop FALSE finishes the cycle, unless it is TRUE again in time") {
  CHECK(Player(looping, "2.5 T.loop FALSE").sends("T.isActive", 9) == "0=TRUE 4=FALSE");
  CHECK(Player(looping, "2.5 T.loop FALSE\n3 T.loop TRUE").sends("T.isActive", 9) == "0=TRUE");
}

TEST_CASE("a timer that is enabled again takes up the phase of its startTime") {
  Player play(looping, "0.5 T.enabled FALSE\n3.5 T.enabled TRUE");
  CHECK(play.to(3)["T.fraction_changed"] == Numbers{0.25});
  CHECK(play.sends("T.isActive", 3.5) == "3.5=TRUE");
  CHECK(play["T.fraction_changed"] == Numbers{0.75});
}

TEST_CASE("a paused timer is silent, and goes on from where it was") {
  Player play(once, "0 T.startTime now\n0.5 T.pauseTime now\n1 T.resumeTime 3");
  CHECK(play.to(0.5).sends("T.fraction_changed", 3.125) == "3=0.25 3.125=0.3125");
  CHECK(play["T.elapsedTime"] == Numbers{0.625});
  CHECK(play.sends("T.isActive", 9) == "4.5=FALSE");
  CHECK(Player(looping, "0 T.pauseTime 1\n2 T.stopTime 3").sends("T.isPaused", 9) == "1=TRUE 3=FALSE");
}

TEST_CASE(
    "a run between two frames starts in one and ends in the next; one that is long past sends nothing") {
  const std::string_view brief = "DEF T TimeSensor { cycleInterval 0.01 }";
  CHECK(Player(brief, "0 T.startTime 0.3").sends("T.fraction_changed", 2) == "0.375=0 0.5=1");
  CHECK(Player(brief, "1 T.startTime 0.3").sends("T.isActive", 2).empty());
}

TEST_CASE("a cycle of no length is a trigger") {
  CHECK(Player("DEF T TimeSensor { cycleInterval 0 }", "1 T.startTime now").sends("T.isActive", 2) ==
        "1=TRUE 1.125=FALSE");
  CHECK(has(warningsOf(sceneOf("TimeSensor { cycleInterval -1 }")), "negative cycleInterval"));
}

TEST_CASE("a written startTime gives a looping timer its phase, and reads back as written") {
  Player play("DEF T TimeSensor { cycleInterval 4 loop TRUE startTime 7 }");
  CHECK(play.to(0)["T.fraction_changed"] == Numbers{0.25});
  CHECK(play["T.startTime"] == Numbers{7});
}

TEST_CASE("timers in one block keep their own pace") {
  std::string scene;
  for (int i = 1; i <= 40; ++i) scene += numbered("DEF T# TimeSensor { cycleInterval # loop TRUE }\n", i);
  Player play(scene, "1 T17.enabled FALSE");
  play.to(5.5);
  for (int i = 1; i <= 40; ++i) {
    const double cycles = (i == 17 ? 1 : 5.5) / i;
    CHECK(play[numbered("T#.fraction_changed", i)] == Numbers{cycles - static_cast<int>(cycles)});
  }
}

TEST_CASE("a timer that is slowed runs to its end once") {
  Player play("DEF T TimeSensor { }", "1 T.startTime now\n1.5 T.cycleInterval 2");
  CHECK(play.sends("T.isActive", 4) == "1=TRUE 2.5=FALSE");
  CHECK(play["T.fraction_changed"] == Numbers{1});
}

}  // namespace
}  // namespace x3flow::test
