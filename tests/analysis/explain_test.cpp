#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

/// A line of `line: text` for each reason. The scene's first line is line 2.
std::string why(const Scene& scene, std::string_view field, double time, std::string_view events = "") {
  Playback playback(scene, 8);
  playback.timeline = Timeline::readText(events, playback.world, 8);
  const Explanation explanation = explain(playback, playback.world.field(field), time);
  std::string text;
  for (const std::vector<Reason>* reasons : {&explanation.chain, &explanation.silence}) {
    for (const Reason& reason : *reasons) {
      text += (reason.location.file == "events" ? "events " : "") + std::to_string(reason.location.line) +
              ": " + reason.text + '\n';
    }
  }
  return text;
}

std::string why(std::string_view scene, std::string_view field, double time, std::string_view events = "") {
  return why(sceneOf(scene), field, time, events);
}

std::string lamp(std::string_view sensor = "TouchSensor { }", std::string_view timer = "",
                 std::string_view target = "Lamp.intensity") {
  return "DEF Go " + std::string(sensor) + "\nDEF Clock TimeSensor { cycleInterval 2 " + std::string(timer) +
         R"( }
    DEF Fade ScalarInterpolator { key [ 0 1 ] keyValue [ 0 8 ] } DEF Lamp PointLight { }
    ROUTE Go.touchTime TO Clock.startTime
    ROUTE Clock.fraction_changed TO Fade.set_fraction
    ROUTE Fade.value_changed TO )" +
         std::string(target);
}

TEST_CASE("why goes back through earlier frames to the click that counted") {
  CHECK(why(lamp(), "Lamp.intensity", 2, "1 click Go\n1.5 click Go") ==
        "7: Lamp.intensity <- Fade.value_changed = 4\n"
        "6: Fade.set_fraction <- Clock.fraction_changed = 0.5\n"
        "5: Clock.startTime <- Go.touchTime = 1\n"
        "events 1: Go.touchTime = 1, sensed by its TouchSensor\n");
}

TEST_CASE("why names the first dead link") {
  const auto ends = [](const std::string& scene, std::string_view events, std::string_view link) {
    return has(why(scene, "Lamp.intensity", 5, events), link);
  };
  CHECK(ends(lamp(), "", "5: Clock.startTime <- Go.touchTime\n2: TouchSensor Go is untouched"));
  CHECK(ends(lamp("TouchSensor { enabled FALSE }"), "1 click Go", "2: TouchSensor Go is disabled\n"));
  CHECK(ends(lamp("TouchSensor { }", "enabled FALSE"), "1 click Go", "3: TimeSensor Clock is disabled\n"));
  CHECK(ends(lamp(), "0 Go.enabled FALSE\n1 click Go\n2 Go.enabled TRUE",
             "2: TouchSensor Go ignored the gesture at 1 s"));
  CHECK(ends(lamp(), "1 click Go", "3: TimeSensor Clock finished at 3 s\n"));
  CHECK(ends(lamp(), "1 click Go\n2 Clock.pauseTime now", "3: TimeSensor Clock is paused\n"));
  CHECK(ends(lamp("Script { outputOnly SFTime touchTime }"), "",
             "2: Script Go is not executed, and no event plays its touchTime\n"));
  CHECK(ends(
      lamp("Group { }"), "",
      "5: this ROUTE was rejected: ROUTE from Go.touchTime to Clock.startTime: Go (Group) has no field"));
  CHECK(ends(lamp("TouchSensor { }", "", "Lamp.intensty"), "1 click Go", "7: this ROUTE was rejected"));
  CHECK(ends(lamp("TouchSensor { }", "", "Lmap.intensity"), "1 click Go", "7: this ROUTE was rejected"));
  CHECK(ends(lamp("TouchSensor { }", "", "Lamp.radius"), "1 click Go",
             "4: PointLight Lamp has no ROUTE to its intensity\n"));
}

TEST_CASE("why says when a timer has nothing to start it, and when a filter swallows its events") {
  CHECK(why("DEF T TimeSensor { }", "T.time", 1) ==
        "2: TimeSensor T has never started: it does not loop, and nothing sends it a startTime\n");
  CHECK(why("DEF F BooleanFilter { }", "F.inputTrue", 1, "0 F.set_boolean FALSE") ==
        "2: BooleanFilter F has had events, but none that made it send inputTrue\n");
}

TEST_CASE("why shows the value that lost a race") {
  const char* scene = R"(DEF A PointLight { } DEF B PointLight { } DEF C PointLight { }
    ROUTE A.intensity TO C.intensity
    ROUTE B.intensity TO C.intensity)";
  CHECK(why(scene, "C.intensity", 1, "1 B.intensity 2\n1 A.intensity 3") ==
        "4: C.intensity <- B.intensity = 2\n"
        "3: race: A.intensity also sent 3 to C.intensity, and the last to arrive wins\n"
        "events 1: B.intensity = 2, played by this line\n");
  CHECK(why(scene, "C.intensity", 1, "1 B.intensity 2\n1 A.intensity 2").find("race") == std::string::npos);
}

TEST_CASE("why shows where a loop was cut, and finds the way out of it") {
  const char* scene = R"(DEF A PointLight { } DEF B PointLight { }
    ROUTE A.intensity TO B.intensity
    ROUTE B.intensity TO A.intensity)";
  CHECK(why(scene, "B.intensity", 1, "1 A.intensity 3") ==
        "3: B.intensity <- A.intensity = 3\n"
        "events 1: A.intensity = 3, played by this line\n"
        "4: loop: 3 comes back to A.intensity from B.intensity, and is cut since that has been sent on\n");
  CHECK(has(why(scene, "B.intensity", 1), "is on a loop of ROUTEs that nothing outside it starts"));
}

TEST_CASE("why skips the rounds of a timer that restarts itself") {
  const std::string text = why(R"(DEF T TimeSensor { } DEF F BooleanFilter { } DEF Again TimeTrigger { }
    ROUTE T.isActive TO F.set_boolean ROUTE F.inputFalse TO Again.set_boolean ROUTE Again.triggerTime TO T.startTime)",
                               "T.time", 100.5, "0 T.startTime now");
  CHECK(std::count(text.begin(), text.end(), '\n') < 12);
  CHECK(text.ends_with("events 1: T.startTime = 0, played by this line\n"));
}

TEST_CASE("why goes through IS and IMPORT") {
  ScratchFolder folder;
  folder.write("clock.x3dv", "#X3D V4.0 utf8\nDEF T TimeSensor { loop TRUE cycleInterval 4 } EXPORT T");
  const Scene scene = load(folder.write("main.x3dv", R"(#X3D V4.0 utf8
    PROTO Ramp [ inputOnly SFFloat in outputOnly SFFloat out ] { DEF I ScalarInterpolator { key [ 0 1 ] keyValue [ 0 8 ]
      set_fraction IS in
      value_changed IS out } }
    DEF R Ramp { } DEF Lamp PointLight { } DEF Sub Inline { url "clock.x3dv" }
    IMPORT Sub.T AS Clock
    ROUTE Clock.fraction_changed TO R.in
    ROUTE R.out TO Lamp.intensity)"));
  CHECK(why(scene, "Lamp.intensity", 1) ==
        "8: Lamp.intensity <- R.out = 2\n"
        "4: R.out <- R/I.value_changed = 2, by IS\n"
        "3: R/I.set_fraction <- R.in, by IS\n"
        "7: R.in <- Sub/T.fraction_changed = 0.25\n"
        "6: IMPORT makes Sub/T known as Clock\n"
        "2: TimeSensor Sub/T sends fraction_changed by itself, as the file has set it up\n");
}

TEST_CASE("why explains a world matrix by the ancestor that moved") {
  CHECK(why("DEF A Transform { children DEF B Transform { } }", "B.@world", 1, "1 A.scale 2 2 2") ==
        "events 1: A.scale = 2 2 2, played by this line\n");
}

TEST_CASE("a long chain is followed without recursion, and printed by its ends") {
  std::string scene = "DEF L0 PointLight { }";
  for (int i = 1; i <= 5000; ++i) scene += numbered(" DEF L# PointLight { } ROUTE L@.on TO L#.on", i);
  Playback playback(sceneOf(scene));
  playback.timeline = Timeline::readText("0 L0.on FALSE", playback.world);
  const Explanation explanation = explain(playback, playback.world.field("L5000.on"), 0);
  CHECK(explanation.chain.size() == 5001);
  CHECK(has(toString(explanation), "... 4941 more ..."));
}

}  // namespace
}  // namespace x3flow::test
