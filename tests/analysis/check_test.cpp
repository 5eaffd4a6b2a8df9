#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

/// `line:kind` for each finding, with `!` for a fault.
std::string kindsOf(std::string_view scene, const CheckOptions& options = {}) {
  std::string text;
  for (const Finding& finding : check(sceneOf(scene), options)) {
    text += (text.empty() ? "" : " ") + std::to_string(finding.location.line) + ':' +
            std::string(nameOf(finding.problem)) + (finding.isFault ? "!" : "");
    CHECK(!finding.fix.empty());
  }
  return text;
}

const std::string fade =
    "\nDEF Fade ScalarInterpolator { key [ 0 1 ] keyValue [ 0 1 ] } DEF Lamp PointLight { } ROUTE "
    "Fade.value_changed TO Lamp.intensity";
const std::string driven = fade + " ROUTE T.fraction_changed TO Fade.set_fraction";

TEST_CASE("check finds a timer that nothing can start, and only that") {
  CHECK(kindsOf("DEF T TimeSensor { loop TRUE }" + driven).empty());
  CHECK(kindsOf("DEF T TimeSensor { }" + driven) == "2:never-starts!");
  CHECK(kindsOf("DEF T TimeSensor { startTime 2 }" + driven, {.origin = 0}).empty());
  CHECK(kindsOf("DEF T TimeSensor { loop TRUE stopTime 1 }" + driven) == "2:never-starts!");
  CHECK(kindsOf("DEF T TimeSensor { loop TRUE enabled FALSE }" + driven) == "2:never-starts");
  CHECK(kindsOf("DEF T TimeSensor { } DEF S TouchSensor { } ROUTE S.touchTime TO T.startTime" + driven)
            .empty());
  CHECK(kindsOf("DEF T TimeSensor { } DEF S TouchSensor { } ROUTE S.isOver TO T.enabled" + driven) ==
        "2:never-starts!");
  CHECK(kindsOf(
            "DEF T TimeSensor { loop TRUE enabled FALSE } DEF S TouchSensor { } ROUTE S.isOver TO T.enabled" +
            driven)
            .empty());
}

TEST_CASE("check finds what nothing drives, unless something outside the ROUTEs can") {
  CHECK(kindsOf(fade) == "3:undriven!");
  CHECK(kindsOf(fade + " EXPORT Fade").empty());
  CHECK(kindsOf(fade + "\nScript { initializeOnly SFNode it USE Fade }") == "4:script");
  CHECK(kindsOf("DEF D ScalarDamper { } DEF L PointLight { } ROUTE D.value_changed TO L.intensity") ==
        "2:undriven!");
  CHECK(kindsOf(
            "DEF D ScalarDamper { initialValue 1 } DEF L PointLight { } ROUTE D.value_changed TO L.intensity")
            .empty());
}

TEST_CASE("a broken ROUTE is one finding, with its fix, and not one for each end") {
  const std::string scene = "DEF T TimeSensor { loop TRUE }" + fade + "\nROUTE T.time TO Fade.set_fraction";
  CHECK(kindsOf(scene) == "4:broken-route!");
  CHECK(check(sceneOf(scene)).front().fix == "did you mean T.fraction_changed?");
}

TEST_CASE("what a PROTO repeats is found once") {
  CHECK(kindsOf("PROTO P [ ] { Group { } ScalarInterpolator { } } P { } P { } P { }") == "2:leads-nowhere");
}

TEST_CASE("a race is a note, and so are several animations of one joint") {
  const std::string other =
      "\nDEF Other ScalarInterpolator { key 0 keyValue 0 } ROUTE Other.value_changed TO Lamp.intensity";
  const auto messageOf = [&](std::string_view timer) {
    const auto findings =
        check(sceneOf("DEF T TimeSensor { loop TRUE }" + driven + other + std::string(timer)));
    REQUIRE(findings.size() == 1);
    CHECK(!findings[0].isFault);
    return findings[0].message;
  };
  CHECK(
      has(messageOf(" ROUTE T.fraction_changed TO Other.set_fraction"),
          "T.fraction_changed makes both Fade.value_changed and Other.value_changed send to Lamp.intensity"));
  CHECK(has(messageOf(" DEF U TimeSensor { loop TRUE } ROUTE U.fraction_changed TO Other.set_fraction"),
            "the timers T and U all drive Lamp.intensity, which is normal"));
  CHECK(
      kindsOf(
          R"(DEF S TouchSensor { } DEF F BooleanFilter { } DEF L PointLight { } ROUTE S.isOver TO F.set_boolean
                   ROUTE F.inputTrue TO L.on ROUTE F.inputFalse TO L.on)")
          .empty());
}

TEST_CASE("check notes cycles, and what depends on a Script") {
  CHECK(kindsOf("DEF A PointLight { } DEF B PointLight { }\nROUTE A.on TO B.on ROUTE B.on TO A.on") ==
        "3:cycle");
  const auto findings = check(sceneOf("DEF T Script { outputOnly SFFloat fraction_changed }" + driven));
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].message == "Script T is not executed; on it depends Lamp.intensity");
}

TEST_CASE("check finds skin weights that are missing or do not add up") {
  const auto skin = [](std::string_view joint) {
    return kindsOf("HAnimHumanoid { skinCoord Coordinate { point [ 0 0 0, 1 1 1 ] }\nskeleton HAnimJoint { " +
                   std::string(joint) + " } }");
  };
  CHECK(skin("skinCoordIndex [ 0 1 ] skinCoordWeight [ 1 1 ]").empty());
  CHECK(skin("skinCoordIndex [ 0 1 ] skinCoordWeight [ 1 ]") == "3:skin-weights!");
  CHECK(skin("skinCoordIndex [ 0 1 ] skinCoordWeight [ 1 1 1 ]") == "3:skin-weights");
  CHECK(skin("skinCoordIndex [ 0 1 ] skinCoordWeight [ 1 0.5 ]") == "2:skin-weights!");
  CHECK(skin("skinCoordIndex [ 0 1 2 ] skinCoordWeight [ 1 1 1 ]") == "3:out-of-range!");
}

TEST_CASE("the check command exits with 1 for a fault, 0 for notes and 2 for what it cannot load") {
  ScratchFolder folder;
  const std::string fault = folder.write("fault.x3dv", "#X3D V4.0 utf8\nGrop { }");
  const std::string note = folder.write("note.x3dv", "#X3D V4.0 utf8\nTouchSensor { }");
  CHECK(command({"check", note}).status == 0);
  CHECK(command({"check", fault, note}).status == 1);
  CHECK(command({"check", fault, "--allow", "unknown-node"}).status == 0);
  const Outcome partly = command({"check", folder / "absent", fault, "--format", "jsonl"});
  CHECK(partly.status == 2);
  CHECK(has(partly.out, R"("line":2,"column":1,"severity":"fault","kind":"unknown-node",)"));
  CHECK(has(partly.out, R"("fix":"did you mean Group?"})"));
}

}  // namespace
}  // namespace x3flow::test
