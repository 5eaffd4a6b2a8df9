#include "engine/fields.hpp"
#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

constexpr std::string_view siblings = R"(
  DEF Ramp ScalarInterpolator { key [ 0 1 ] keyValue [ 0 8 ] }
  DEF A PointLight { intensity 0.5 } DEF B PointLight { intensity 0.25 }
  ROUTE Ramp.value_changed TO A.intensity  ROUTE Ramp.value_changed TO B.intensity)";

TEST_CASE("a routed field keeps its written value until the first event") {
  Player play(siblings, "1 Ramp.set_fraction 0.5");
  CHECK(play.to(0.875)["A.intensity"] == Numbers{0.5});
  CHECK(play.to(1)["A.intensity"] == Numbers{4});
}

TEST_CASE("a host's write to a routed field touches neither its source nor its siblings") {
  Player play(siblings, "0 Ramp.set_fraction 0.5\n1 A.intensity 7\n2 Ramp.set_fraction 0.25");
  CHECK(play.to(1.5)["A.intensity"] == Numbers{7});
  CHECK(play["B.intensity"] == Numbers{4});
  CHECK(play["Ramp.value_changed"] == Numbers{4});
  CHECK(play.to(2)["A.intensity"] == Numbers{2});
}

TEST_CASE("a sent rotation stays exactly as it was, through every kind of field") {
  Player play(R"(DEF A Transform { } DEF B Transform { } DEF C Transform { }
                 ROUTE A.rotation TO B.rotation  ROUTE B.rotation TO C.rotation)",
              "0 A.rotation 0 5 0 -7");
  CHECK(play.to(0).text("C.rotation") == "0 5 0 -7");
}

TEST_CASE("a timer that restarts itself through a cycle announces it in the next frame") {
  Player play(R"(DEF Clock TimeSensor { } DEF Filter BooleanFilter { } DEF Again TimeTrigger { }
                 ROUTE Clock.isActive TO Filter.set_boolean  ROUTE Filter.inputFalse TO Again.set_boolean
                 ROUTE Again.triggerTime TO Clock.startTime)",
              "0 Clock.startTime now");
  CHECK(play.sends("Clock.isActive", 1.5) == "0=TRUE 1=FALSE 1.125=TRUE");
  CHECK(play["Clock.fraction_changed"] == Numbers{0.5});
}

TEST_CASE("a timer that stops itself at each cycle runs once") {
  Player play("DEF Clock TimeSensor { loop TRUE } ROUTE Clock.cycleTime TO Clock.stopTime", "",
              {.origin = 0});
  CHECK(play.sends("Clock.isActive", 3) == "0=TRUE 1=FALSE");
}

TEST_CASE("the host can play an output, and the node's own value follows it") {
  Player play(siblings, "0 Ramp.value_changed 3\n1 Ramp.value_changed 5\n1 Ramp.set_fraction 1");
  CHECK(play.sends("B.intensity", 2) == "0=3 1=8");
}

TEST_CASE("a chain, a fan-out and a fan-in of many thousand ROUTEs deliver in one timestamp") {
  constexpr int count = 5000;
  std::string scene = "DEF L0 PointLight { } DEF Sum BooleanToggle { }\n";
  for (int i = 1; i <= count + 1; ++i) {
    scene += numbered(
        "DEF L# PointLight { } ROUTE L@.on TO L#.on ROUTE L#.on TO Sum.set_boolean ROUTE L0.radius TO "
        "L#.radius\n",
        i);
  }
  Player play(scene, "0 L0.on TRUE\n0 L0.radius 3");
  CHECK(play.to(0)["L5000.radius"] == Numbers{3});
  CHECK(play.text("Sum.toggle") == "TRUE");  // 5001 flips
  CHECK(play.world.routedEventCount() == 3 * (count + 1));
}

TEST_CASE("a ring of interpolators goes round once") {
  std::string scene = "DEF R0 ScalarInterpolator { key [ 0 1 ] keyValue [ 1 0 ] }\n";
  for (int i = 1; i < 2000; ++i) {
    scene += numbered(
        "DEF R# ScalarInterpolator { key [ 0 1 ] keyValue [ 1 0 ] } ROUTE R@.value_changed TO "
        "R#.set_fraction\n",
        i);
  }
  Player play(scene + "ROUTE R1999.value_changed TO R0.set_fraction", "0.5 R0.set_fraction 0.25");
  CHECK(play.sends("R1999.value_changed", 1) == "0.5=0.25");
}

TEST_CASE("when the frame stamps run out, a host's write still outranks an older event") {
  const Scene scene = sceneOf(siblings);
  Cascade cascade(*scene.program(), {});
  Fields fields(cascade);
  const auto ref = [&](std::string_view node, std::string_view field) {
    return FieldRef{scene.node(node), fields.graph().typeOf(scene.node(node)).indexOf(field)};
  };
  const auto step = [&](FieldRef to, float value) {
    cascade.begin(cascade.state().now + 1);
    fields.deliver(fields.inlet(to), Value::of(value));
    cascade.run();
  };
  cascade.state().stamp = std::numeric_limits<Stamp>::max() - 2;
  step(ref("Ramp", "set_fraction"), 0.5);
  step(ref("A", "intensity"), 7);
  step(ref("B", "radius"), 1);
  CHECK(cascade.state().stamp < 10);
  CHECK(fields.get<float>(scene.node("A"), "intensity") == 7);
  CHECK(fields.get<float>(scene.node("B"), "intensity") == 4);
  step(ref("Ramp", "set_fraction"), 1);
  CHECK(fields.get<float>(scene.node("A"), "intensity") == 8);
}

}  // namespace
}  // namespace x3flow::test
