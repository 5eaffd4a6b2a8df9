#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

DiffResult diffOf(const std::string& first, const std::string& second,
                  const DiffOptions& options = {.until = 2}) {
  Playback a(sceneOf(first), 8);
  Playback b(sceneOf(second), 8);
  return diff(a, b, options);
}

std::string ramp(std::string_view name, std::string_view keys, std::string_view target = "Lamp.intensity") {
  const std::string node(name);
  return "DEF Lamp PointLight { } DEF T TimeSensor { loop TRUE cycleInterval 2 } DEF " + node +
         " ScalarInterpolator { " + std::string(keys) + " } ROUTE T.fraction_changed TO " + node +
         ".set_fraction ROUTE " + node + ".value_changed TO " + std::string(target);
}

const std::string straight = "key [ 0 1 ] keyValue [ 0 4 ]";

TEST_CASE("diff passes a refactoring, and lists what it could not pair") {
  const DiffResult result = diffOf(ramp("Old", straight), ramp("New", "key [ 0 0.5 1 ] keyValue [ 0 2 4 ]"));
  CHECK(!result.divergence);
  CHECK(result.comparedFields == 2);
  CHECK(result.comparedEvents == 2 * 17);
  CHECK(result.unmatched == std::vector<std::string>{"Old.value_changed", "New.value_changed"});
}

TEST_CASE("diff reports the first divergence, at the field furthest upstream") {
  const DiffResult result = diffOf(ramp("I", straight), ramp("I", "key [ 0 0.5 1 ] keyValue [ 0 2 10 ]"));
  REQUIRE(result.divergence);
  CHECK(result.divergence->time == 1.125);
  CHECK(result.divergence->field == "I.value_changed");
  CHECK(result.divergence->sides[0].outcome == "sends 2.25");
  CHECK(result.divergence->sides[1].outcome == "sends 3");
  CHECK(result.divergence->sides[1].explanation.chain.size() == 3);
}

TEST_CASE("diff finds a ROUTE that has gone, a node that has, and a value that starts otherwise") {
  CHECK(diffOf(ramp("I", straight), ramp("I", straight, "Lamp.radius")).divergence);
  CHECK(diffOf(ramp("I", straight), "Group { }").divergence.value().sides[1].outcome == "has no such field");
  const std::string route = " DEF B PointLight { } ROUTE A.on TO B.on";
  CHECK(diffOf("DEF A PointLight { }" + route, "DEF A PointLight { on FALSE }" + route)
            .divergence.value()
            .sides[1]
            .outcome == "holds FALSE");
}

TEST_CASE("diff looks into PROTO instances that have no names") {
  const auto scene = [](const char* keys) { return "PROTO P [ ] { " + ramp("I", keys) + " } P { } P { }"; };
  CHECK(diffOf(scene("key 0 keyValue 1"), scene("key 0 keyValue 1")).comparedFields == 6);
  CHECK(diffOf(scene("key 0 keyValue 1"), scene("key 0 keyValue 2")).divergence);
  CHECK(!diffOf(scene("key 0 keyValue 1"), scene("key 0 keyValue 2"), {.until = 1, .within = 1}).divergence);
}

TEST_CASE("diff pairs the nodes that share a name from the last") {
  const std::string slow = ramp("I", "key [ 0 1 ] keyValue [ 0 1 ]") + ' ';
  const std::string fast = ramp("I", straight) + ' ';
  CHECK(!diffOf(slow + fast, slow + fast).divergence);
  CHECK(diffOf(slow + fast, fast + slow).divergence);
  const DiffOptions options{.until = 2, .watch = {"Lamp.intensity"}};
  CHECK(!diffOf(slow + fast, fast, options).divergence);
  CHECK(diffOf(slow + fast, slow + slow, options).divergence);
}

TEST_CASE("the diff command plays one events file to both scenes") {
  ScratchFolder folder;
  const std::string door = X3FLOW_SOURCE "/scenes/door.x3dv";
  std::string text = readFile(door);
  const std::string slower = folder.write("slower.x3dv", text.replace(text.find("tau 1"), 5, "tau 2"));
  CHECK(command({"diff", door, slower}).status == 0);
  const std::string events = X3FLOW_SOURCE "/scenes/door.events";
  const Outcome outcome = command({"diff", door, slower, "--events", events, "--fps", "2"});
  CHECK(outcome.status == 1);
  CHECK(outcome.out.starts_with("Damper.value_changed differs at 1 s\n"));
  CHECK(has(outcome.out, "slower.x3dv sends 0.442398 0 0\n"));
}

TEST_CASE("diff compares the frames of a FrameAnimation, which has no ROUTEs") {
  const auto scene = [](const std::string& period) {
    return "FrameAnimation { children [ Group { } Group { } ] behaviours AnimationBehaviour { period " +
           period + " } }";
  };
  CHECK(diffOf(scene("1"), scene("0.5")).divergence.value().time == 0.5);
}

}  // namespace
}  // namespace x3flow::test
