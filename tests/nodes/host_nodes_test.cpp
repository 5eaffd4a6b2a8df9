#include "tests/support/support.hpp"

#include <x3flow/host_nodes.hpp>

namespace x3flow::test {
namespace {

/// Counts in steps, and resets itself a second after the last.
struct Counter {
  In<double> tick;
  InOut<std::int32_t> step;
  Out<std::int32_t> count;
  Out<std::string> label;
  int total = 0;
  double resetAt = 0;

  void declare(Ports& port) {
    port("tick", tick);
    port("step", step);
    port("count", count);
    port("label", label);
  }
  void react(Tick& now) {
    if (*step < 0) throw std::domain_error("a negative step");
    if (total > 0 && now.now() >= resetAt) count.send(total = 0);
    for ([[maybe_unused]] const double time : tick.events()) {
      count.send(total += *step);
      label.send("n" + std::to_string(total));
      resetAt = now.now() + 1;
    }
    if (total > 0) now.wakeAt(resetAt);
  }
};

Scene withCounter(const std::string& text) {
  const auto types = std::make_shared<NodeTypes>();
  types->add("Counter", Counter(), {{"step", Value::of(2)}});
  types->attach("Logic", Counter{.total = 10, .resetAt = 99});
  return loadText("#X3D V4.0 utf8\n" + text, "scene", {.nodeTypes = types});
}

TEST_CASE("a host's node is routed and woken like any other, and stands in for an EXTERNPROTO") {
  const Scene scene = withCounter(R"(EXTERNPROTO Counter [ ] "counter.x3dv"
    DEF S TouchSensor { } DEF A Counter { } DEF B Counter { step 5 } DEF Pick Switch { }
    ROUTE S.touchTime TO A.tick ROUTE S.touchTime TO B.tick ROUTE A.count TO Pick.whichChoice)");
  CHECK(warningsOf(scene).empty());
  CHECK(Player(scene, "1 click S\n1.5 click S").sends("Pick.whichChoice", 4) == "1=2 1.5=4 2.5=0");
  CHECK(Player(scene, "1 click S").sends("B.label", 4) == "1=\"n5\"");
  World world(scene);
  CHECK(world.get(world.field<std::int32_t>(world.addNode("Counter"), "step")) == 2);
}

const std::string script =
    "DEF Logic Script { inputOnly SFTime tick inputOutput SFInt32 step 1 outputOnly SFInt32 count outputOnly "
    "SFString label }";

TEST_CASE("a behaviour runs in place of a Script of that name, in each instance of a PROTO") {
  const Scene scene =
      withCounter("PROTO P [ ] { " + script +
                  " DEF Pick Switch { } ROUTE Logic.count TO Pick.whichChoice } DEF A P { } DEF B P { }");
  CHECK(warningsOf(scene).empty());
  Player play(scene, "0 A/Logic.tick now\n0.5 A/Logic.tick now\n0.5 B/Logic.tick now");
  play.to(0.5);
  CHECK(play.text("A/Pick.whichChoice") + ' ' + play.text("B/Pick.whichChoice") == "12 11");
}

TEST_CASE("a behaviour that does not fit its Script is a located error") {
  CHECK_THROWS_WITH(
      withCounter("\nDEF Logic Script { inputOnly SFBool tick }"),
      "scene:3:1: error: the host's behaviour does not fit Logic: Script has no SFDouble field 'tick'");
  std::string other = script;
  CHECK_THROWS_WITH(withCounter(other.replace(other.find("inputOutput"), 11, "initializeOnly")),
                    "scene:2:1: error: the host's behaviour does not fit Logic: Script.step is "
                    "initializeOnly, but its port is inputOutput");
  CHECK_THROWS_WITH(NodeTypes().add("TimeSensor", Counter()),
                    "TimeSensor is a standard node whose behaviour cannot be replaced");
}

TEST_CASE("a snapshot holds the members of a host's node") {
  World world(withCounter("DEF A Counter { }"));
  const auto tick = world.field<double>("A.tick");
  world.send(tick, 0);
  world.step(0);
  const Snapshot saved = world.snapshot();
  for (int round = 0; round < 2; ++round) {
    world.send(tick, 0);
    world.step(0.5);
    CHECK(world.get(world.field<std::int32_t>("A.count")) == 4);
    world.restore(saved);
  }
}

TEST_CASE("when a host's node throws, the frame is finished and the world goes on") {
  World world(withCounter("DEF Bad Counter { step -1 } DEF Good Counter { }"));
  for (const char* name : {"Bad.tick", "Good.tick"}) world.send(world.field<double>(name), 0);
  try {
    world.step(0);
    FAIL("it did not throw");
  } catch (const Error& error) {
    CHECK(std::string(error.what()) == "scene:2:1: Bad threw a negative step");
    CHECK_THROWS_AS(std::rethrow_if_nested(error), std::domain_error);
  }
  CHECK(world.get(world.field<std::int32_t>("Good.count")) == 2);
  world.step(1);
  CHECK(world.get(world.field<std::int32_t>("Good.count")) == 0);
}

struct Meddler {
  World** world;
  void declare(Ports& /*port*/) {}
  static void start(Tick& tick) { tick.keepAwake(); }
  void react(Tick& /*tick*/) const { (*world)->step(5); }
};

TEST_CASE("a host's node cannot step its own world") {
  World* own = nullptr;
  const auto types = std::make_shared<NodeTypes>();
  types->add("Meddler", Meddler{&own});
  World world(emptyScene({.nodeTypes = types}));
  own = &world;
  world.addNode("Meddler", "M");
  CHECK_THROWS_WITH(world.step(0),
                    "(added by the host): M threw a node cannot step, edit, save or restore its own world");
  world.step(1);
}

struct Fuse {
  In<bool> light;
  Out<double> bang;
  Out<List<NodeId>> debris;
  void declare(Ports& port) {
    port("light", light);
    port("bang", bang);
    port("debris", debris);
  }
  void react(Tick& tick) const {
    if (light.last() == false) return debris.send(std::array{NodeId{1000}});
    light.last() ? tick.wakeAt(tick.now() + 2) : bang.send(tick.now());
  }
};

TEST_CASE("an edit neither wakes a host's node nor cancels its alarm, and it can send no stray node") {
  const auto types = std::make_shared<NodeTypes>();
  types->add("Fuse", Fuse());
  Player play(loadText("#X3D V4.0 utf8\nDEF F Fuse { }", "scene", {.nodeTypes = types}),
              "0 F.light TRUE\n4 F.light FALSE");
  play.to(1).world.addNode("Group");
  CHECK(play.sends("F.bang", 3) == "2=2");
  CHECK_THROWS_WITH(play.to(4), "scene:2:1: F threw debris was sent something that is no node of the scene");
}

}  // namespace
}  // namespace x3flow::test
