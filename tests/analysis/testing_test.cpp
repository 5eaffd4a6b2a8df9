#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

namespace fs = std::filesystem;

const std::string lamp = R"(#X3D V4.0 utf8
DEF Go TouchSensor { } DEF Clock TimeSensor { cycleInterval 2 } DEF Lamp PointLight { } DEF T Transform { rotation 0 0 1 1 }
DEF Fade ScalarInterpolator { key [ 0 1 ] keyValue [ 0 8 ] }
ROUTE Go.touchTime TO Clock.startTime
ROUTE Clock.fraction_changed TO Fade.set_fraction
ROUTE Fade.value_changed TO Lamp.intensity
)";

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

struct Bench {
  /// The test's own lines start at line 4.
  TestResult run(std::string_view lines, const std::string& scene = lamp, const TestOptions& options = {}) {
    folder.write("a scene.x3dv", scene);
    return runTests(
               {folder.write("t.x3test", "scene a scene.x3dv # spaces need no quotes\nfps 2\n1 click Go\n" +
                                             std::string(lines))},
               options)
        .results.at(0);
  }
  /// `line: message` of the first failure or the error, or "passed".
  std::string outcome(std::string_view lines, const std::string& scene = lamp) {
    const TestResult result = run(lines, scene);
    if (result.error)
      return "error " + std::to_string(result.error->location.line) + ": " + result.error->message;
    return result.passed()
               ? "passed"
               : std::to_string(result.failures[0].location.line) + ": " + result.failures[0].message;
  }
  bool record(std::string_view lines, const std::string& scene = lamp) {
    return run(lines, scene, {.update = true}).tracedEvents.has_value();
  }

  ScratchFolder folder;
  std::string trace = folder / "t.trace";
};

TEST_CASE_FIXTURE(Bench, "an expectation holds within 1e-5, relative above 1, or within what it says") {
  CHECK(outcome("2 expect Lamp.intensity 4.00003") == "passed");
  CHECK(outcome("2 expect Lamp.intensity 4.00005") == "4: Lamp.intensity at 2 s: expected 4.00005, got 4");
  CHECK(outcome("1.6 expect Lamp.intensity 4.1 within 0.11") == "passed");
  CHECK(outcome("2 expect Fade.keyValue 0 8.1 within 0.11") == "passed");
  CHECK(outcome("2 expect Fade.keyValue 0") == "4: Fade.keyValue at 2 s: expected [0], got [0 8]");
  CHECK(outcome("1 expect Go.touchTime now") == "passed");
}

TEST_CASE_FIXTURE(Bench, "rotations compare as rotations") {
  CHECK(outcome("0 expect T.rotation 0 0 -2 -1\n0 expect T.rotation 0 0 1 7.2831853") == "passed");
  CHECK(outcome("0 expect T.rotation 0 0 -1 1") != "passed");
}

TEST_CASE_FIXTURE(Bench, "a span expects a value throughout, no event, or some event") {
  CHECK(outcome("3..5 expect Lamp.intensity 8\n1.1..2.9 expect no Clock.isActive\n2..5 expect event "
                "Clock.isActive FALSE") == "passed");
  CHECK(outcome("0..2 expect Lamp.intensity 1") == "4: Lamp.intensity at 1 s: expected 1, got 0");
  CHECK(outcome("1.1..3 expect no Clock.isActive") ==
        "4: Clock.isActive at 3 s: expected no event, got FALSE");
  CHECK(outcome("3.5..5 expect event Lamp.intensity") ==
        "4: Lamp.intensity at 5 s: expected an event since 3.5 s, got none");
}

TEST_CASE_FIXTURE(Bench, "a failure comes with the chain back to its sensor") {
  const std::vector<Reason> chain = run("2 expect Lamp.intensity 5").failures.at(0).explanation.chain;
  REQUIRE(chain.size() == 4);
  CHECK(chain[0].location.line == 6);
  CHECK(chain[2].text == "Clock.startTime <- Go.touchTime = 1");
  CHECK(x3flow::toString(chain[3].location) == folder / "t.x3test:3");
}

TEST_CASE_FIXTURE(Bench, "a malformed test is a located error") {
  CHECK(outcome("") == "error 1: this test expects nothing; add an `expect` or a `snapshot` line");
  CHECK(has(outcome("1 expect Lamp.intensty 1"),
            "error 4: Lamp (PointLight) has no field 'intensty'; did you mean intensity?"));
  CHECK(has(outcome("untill 4"),
            "error 4: a line starts with a time or a keyword, not with 'untill'; did you mean until?"));
  CHECK(outcome("until 2\n3 expect Lamp.on TRUE") ==
        "error 5: this is never checked, since the test runs until 2");
  CHECK(outcome("2..1 expect Lamp.on TRUE") == "error 4: this span ends before it starts");
  CHECK(outcome("fps 3") == "error 4: a test takes one `fps` line");
  CHECK(has(outcome("1 expect Fade.set_fraction 1"), "is inputOnly"));
  CHECK(has(outcome("1 expect Lamp.intensity 1 2"), "error 4: expected the end of the line"));
  CHECK(has(outcome("stub Lamp\n0 expect Lamp.on TRUE"), "error 4: 'Lamp' is no Script"));
}

TEST_CASE_FIXTURE(Bench, "a warning that loses part of the scene fails a test, unless it is allowed") {
  const std::string broken = lamp + "ROUTE Clock.time TO Lamp.radius DEF Lamp PointLight { }";
  CHECK(has(outcome("0 expect Lamp.on TRUE", broken), "(`allow broken-route` accepts this)"));
  CHECK(outcome("allow broken-route\n0 expect Lamp.on TRUE", broken) == "passed");
  CHECK(outcome("allow broken-route Lamp.radius\n0 expect Lamp.on TRUE", broken) == "passed");
  CHECK(outcome("allow broken-route Lamp.color\n0 expect Lamp.on TRUE", broken) != "passed");
}

TEST_CASE_FIXTURE(Bench, "an event that reaches a Script fails a test, unless the Script is stubbed") {
  const std::string scripted =
      lamp + R"(PROTO P [ inputOnly SFBool in ] { Script { inputOnly SFBool go IS in } } DEF Box P { }
    DEF Logic Script { inputOnly SFTime go outputOnly SFBool done } ROUTE Logic.done TO Lamp.on
    ROUTE Go.touchTime TO Logic.go ROUTE Logic.done TO Box.in)";
  CHECK(has(outcome("2 expect Lamp.on TRUE", scripted),
            "8: Logic.go at 1 s: an event reached a Script, which a browser would run; add `stub Logic`"));
  CHECK(has(outcome("stub Logic\n2 Logic.done FALSE\n2 expect Lamp.on FALSE", scripted), "add `stub Box`"));
  CHECK(outcome("stub Logic Box\n2 Logic.done FALSE\n2 expect Lamp.on FALSE", scripted) == "passed");
  CHECK(outcome("0 Go.enabled FALSE\n2 expect Lamp.on TRUE", scripted) == "passed");
}

const std::string snapshot = "until 4\nsnapshot Lamp.intensity Clock.isActive";
const std::string recorded = R"(x3flow trace 1
fps 2
1.00 Clock.isActive TRUE
1.00 Lamp.intensity 0
1.50 Lamp.intensity 2
2.00 Lamp.intensity 4
2.50 Lamp.intensity 6
3.00 Clock.isActive FALSE
3.00 Lamp.intensity 8
)";

TEST_CASE_FIXTURE(Bench, "only --update writes a trace, and only for a test whose expectations hold") {
  CHECK(has(outcome(snapshot), "t.trace is missing; --update writes it"));
  CHECK(!record(snapshot + "\n1 expect Lamp.on FALSE"));
  CHECK(!fs::exists(trace));
  CHECK(record(snapshot));
  CHECK(readFile(trace) == recorded);
  CHECK(!record(snapshot));
  CHECK(!record(snapshot + "\n1 expect Lamp.on FALSE", replaced(lamp, "0 8", "0 9")));
  CHECK(readFile(trace) == recorded);
  CHECK(folder.fileCount() == 3);
}

TEST_CASE_FIXTURE(Bench, "a changed, missing or extra event fails against a trace of format 1") {
  folder.write("t.trace", recorded);
  CHECK(outcome(snapshot) == "passed");
  CHECK(outcome(snapshot, replaced(lamp, "0 8", "0 12")) == "5: Lamp.intensity at 1.5 s: expected 2, got 3");
  CHECK(outcome(snapshot, replaced(lamp, "TO Lamp.intensity", "TO Lamp.radius")) ==
        "4: Lamp.intensity at 1 s: expected 0, got no event");
  CHECK(has(outcome(snapshot + "\n4 Lamp.intensity 8"), "Lamp.intensity at 4 s: expected no event, got 8"));
  CHECK(outcome(replaced(snapshot, "4", "2.5")) ==
        "8: Clock.isActive at 3 s: expected FALSE, but the test has ended by then");
  CHECK(has(outcome("snapshot Lamp.intensity"),
            "3: Clock.isActive at 1 s: expected TRUE, the snapshot has no such field"));
}

TEST_CASE_FIXTURE(Bench,
                  "a malformed trace is an error, which --update mends unless a later x3flow wrote it") {
  folder.write("t.trace",
               replaced(replaced(recorded, "intensity 2", "intensity 3"), "3.00 Lamp", "<<<<<<< Lamp"));
  CHECK(has(outcome(snapshot), "error 9: expected a time in seconds"));
  CHECK(record(snapshot));
  const std::string newer = "# a comment\n" + replaced(recorded, "trace 1", "trace 2");
  folder.write("t.trace", newer);
  CHECK(outcome(snapshot) == "error 2: this trace has format 2, and this x3flow reads format 1");
  CHECK(run(snapshot, lamp, {.update = true}).error);
  CHECK(readFile(trace) == newer);
}

TEST_CASE_FIXTURE(Bench, "a long list takes a short line, which any one element changes") {
  const std::string points = repeated("1 2 3 ", 5000);
  const auto scene = [&](std::string_view last) {
    return lamp + "DEF M CoordinateInterpolator { key 0 keyValue [ " + points + std::string(last) +
           " ] } ROUTE Clock.fraction_changed TO M.set_fraction";
  };
  CHECK(record("until 3\nsnapshot M.value_changed", scene("1 2 3")));
  CHECK(readFile(trace).size() < 400);
  CHECK(outcome("until 3\nsnapshot M.value_changed", scene("1 2 3")) == "passed");
  CHECK(has(outcome("until 3\nsnapshot M.value_changed", scene("1 2 3.0001")), "expected digest 5001 "));
}

TEST_CASE_FIXTURE(Bench, "a trace holds any name and string, and survives Windows line ends") {
  const auto scene = [](std::string_view title) {
    return "<X3D><Scene><TouchSensor DEF='Go'/><Text DEF='a b#\"'/><Text DEF='From' string='\"" +
           std::string(title) + R"("'/>
            <ROUTE fromNode='From' fromField='string' toNode='a b#"' toField='string'/></Scene></X3D>)";
  };
  const std::string lines = "snapshot\n1 From.string [ \"x # y\" \"\\\\\" ]";
  CHECK(record(lines, scene("")));
  std::string windows;
  for (const char c : readFile(trace)) windows += c == '\n' ? "\r\n" : std::string(1, c);
  folder.write("t.trace", "\xEF\xBB\xBF" + windows);
  CHECK(outcome(lines, scene("")) == "passed");
  CHECK(outcome(replaced(lines, "y", "z"), scene("")) != "passed");
}

TEST_CASE_FIXTURE(Bench, "the test command searches, counts, lists unfired ROUTEs and writes JUnit") {
  folder.write("lamp.x3dv", lamp + "ROUTE Go.isOver TO Lamp.on");
  folder.write("deep/pass.X3TEST", "scene ..\\lamp.x3dv\n0 Go.touchTime now\n1 expect Lamp.intensity 4");
  folder.write(".hidden/skipped.x3test", "nonsense");
  const Outcome passing = command({"test", folder / "", "--coverage", "--jobs", "2"});
  CHECK(passing.status == 0);
  CHECK(
      passing.out ==
      folder /
          "lamp.x3dv:7: no test fired ROUTE Go.isOver TO Lamp.on\n3 of 4 ROUTEs fired\n1 passed, 0 failed\n");

  folder.write("f<&>\xE9.x3test", "scene lamp.x3dv\n1 expect Lamp.on FALSE");
  CHECK(command({"test", folder / ""}).status == 1);
  folder.write("lost.x3test", "\nscene absent.x3dv\nsnapshot");
  const Outcome failing = command({"test", folder / "", "--junit", folder / "out.xml"});
  CHECK(failing.status == 2);
  CHECK(has(failing.err, "lost.x3test:2: error: "));
  CHECK(failing.out.ends_with("1 passed, 1 failed, 1 could not be run\n"));
  const std::string xml = readFile(folder / "out.xml");
  CHECK(has(xml, R"(<testsuite name="x3flow" tests="3" failures="1" errors="1")"));
  CHECK(has(xml, R"(<testcase name="f&lt;&amp;>")"));
  CHECK(has(xml, R"(<failure message="Lamp.on at 1 s: expected FALSE, got TRUE">)"));
  CHECK(has(command({"test", folder / "deep/none"}).err, "cannot open"));
}

TEST_CASE_FIXTURE(Bench,
                  "a snapshot without names sees which Viewpoint is bound, and what a Script is sent") {
  const std::string scene =
      lamp +
      R"(Viewpoint { } DEF V1 Viewpoint { } DEF V2 Viewpoint { } DEF S Script { inputOnly SFTime a inputOnly SFTime b }
                                      ROUTE Go.isActive TO V1.set_bind ROUTE Go.touchTime TO S.a)";
  CHECK(record("stub S\nsnapshot", scene));
  CHECK(outcome("stub S\nsnapshot\n1 expect event S.a now\n0..2 expect no S.b", scene) == "passed");
  CHECK(has(outcome("stub S\nsnapshot", replaced(scene, "TO V1", "TO V2")),
            "V2.isBound at 0.5 s: expected no event, got TRUE"));
  CHECK(
      has(outcome("stub S\nsnapshot", replaced(scene, "TO S.a", "TO S.b")), "S.b at 1 s: expected no event"));
}

TEST_CASE_FIXTURE(Bench, "tests see into an Inline that loads while they run") {
  const std::string scene = lamp + "DEF L Inline { load FALSE url \"in.x3dv\" }";
  const std::string inner = replaced(lamp, "cycleInterval 2", "loop TRUE");
  folder.write("in.x3dv", inner);
  CHECK(record("2 L.load TRUE\nsnapshot", scene));
  CHECK(outcome("2 L.load TRUE\nsnapshot", scene) == "passed");
  folder.write("in.x3dv", replaced(inner, "0 8", "0 12"));
  CHECK(has(outcome("2 L.load TRUE\nsnapshot", scene), "L/Fade.value_changed at 2.5 s: expected 4, got 6"));
  folder.write("in.x3dv", inner + "DEF S Script { inputOnly SFTime t } ROUTE Clock.time TO S.t");
  CHECK(has(outcome("2 L.load TRUE\n3 expect L.load TRUE", scene), "add `stub L`"));
}

TEST_CASE_FIXTURE(Bench, "a line that is never played is an error, and --junit replaces only a report") {
  CHECK(outcome("until 0.5\nsnapshot") == "error 3: this is never played, since the test runs until 0.5");
  CHECK(outcome("1 expect Lamp.on TRUE") == "passed");
  CHECK(has(command({"test", folder / "", "--junit", folder / "a scene.x3dv"}).err,
            "which is no JUnit report"));
  CHECK(readFile(folder / "a scene.x3dv") == lamp);
  for (int round = 0; round < 2; ++round)
    CHECK(command({"test", folder / "", "--junit", folder / "out.xml"}).status == 0);
}

}  // namespace
}  // namespace x3flow::test
