#include "tests/support/support.hpp"

#include <hwy/targets.h>

#include <cmath>
#include <thread>

namespace x3flow::test {
namespace {

constexpr std::string_view door = R"(
  DEF Damper PositionDamper { tau 1 order 1 } DEF Door Transform { } DEF Cube Box { }
  ROUTE Damper.value_changed TO Door.translation)";

/// Every event of every field, derived ones included, with all its bits.
std::string traceOf(World& world, Timeline timeline, int firstFrame, int lastFrame) {
  for (const char* pattern : {"*.*", "*.@*"}) {
    for (const AnyField field : world.fields(pattern)) world.watch(field);
  }
  std::string trace;
  for (int frame = firstFrame; frame <= lastFrame; ++frame) {
    timeline.play(world, frame / 10.0);
    world.step(frame / 10.0);
    world.deform();
    for (const Event& event : world.events())
      appendJson(trace.append(world.name(event.field)), event.value, &world.scene());
  }
  return trace;
}

Scene everything() { return load(X3FLOW_SOURCE "/tests/fuzz/everything.x3dv", {.root = X3FLOW_SOURCE}); }

std::string wholeTrace(const Scene& scene, const WorldOptions& options = {}) {
  World world(scene, options);
  return traceOf(world, Timeline::read(X3FLOW_SOURCE "/tests/fuzz/everything.events", world), 0, 35);
}

TEST_CASE("a host sends, steps, watches and reads through typed handles") {
  World world(sceneOf(door));
  auto goal = world.field<Vec3f>("Damper.set_destination");
  auto place = world.field<Vec3f>("Door.translation");
  world.watch(place);
  world.send(goal, {2, 0, 0});
  std::size_t events = 0;
  for (int k = 0; k <= 60; ++k) {
    world.step(k / 60.0);
    for (const Event& event : world.events()) events += event.field == place ? 1 : 0;
  }
  CHECK(events == 61);
  CHECK(world.get(place).x == doctest::Approx(2 * (1 - std::exp(-1))));
  CHECK(world.field("Door.set_translation") == place);
}

TEST_CASE("misuse throws an error that says what is wrong, and the world goes on") {
  World world(sceneOf(door));
  World other(world.scene());
  const auto place = world.field<Vec3f>("Door.translation");
  world.step(1);
  CHECK_THROWS_WITH(world.field("Dor.translation"), "no node is named 'Dor'; did you mean Door?");
  CHECK_THROWS_WITH(world.field("Door.translaton"),
                    "Door (Transform) has no field 'translaton'; did you mean translation?");
  CHECK_THROWS_WITH(world.field<float>("Door.translation"), "Door.translation is SFVec3f, not SFFloat");
  CHECK_THROWS_WITH(world.send(place, Value::of(1)), "Door.translation is SFVec3f, not SFInt32");
  CHECK_THROWS_WITH(world.send(place, {NAN, 0, 0}), "Door.translation cannot take NaN or infinity");
  CHECK_THROWS_WITH(world.send(world.field<Vec3f>("Cube.size"), {}),
                    "Cube.size is initializeOnly, so it takes no events");
  CHECK_THROWS_WITH(world.watch(world.field("Damper.set_value")),
                    "Damper.set_value is inputOnly, so it cannot be read");
  CHECK_THROWS_WITH(other.get(place), "this is no field of this world");
  CHECK_THROWS_WITH(world.step(1), "time must increase, but 1 follows 1");
  CHECK_THROWS_WITH(world.restore(World(sceneOf(door)).snapshot()),
                    "this is no snapshot of a world of this scene");
  world.send(place, {1, 2, 3});
  world.step(2);
  CHECK(world.get(place) == Vec3f{1, 2, 3});
}

TEST_CASE("patterns take readable fields, and derived values only after @") {
  World world(sceneOf(door));
  const auto names = [&](std::string_view pattern) {
    std::string all;
    for (const AnyField field : world.fields(pattern)) all += world.name(field) + ' ';
    return all;
  };
  CHECK(names("D*.*ation") ==
        "Damper.initialDestination Door.rotation Door.scaleOrientation Door.translation ");
  CHECK(names("*r.@*") == "Damper.@world Door.@world ");
  CHECK(names("*.translation_changed") == "Door.translation ");
  CHECK(names("Cube") == "Cube.solid Cube.size Cube.metadata ");
  CHECK_THROWS_WITH(world.fields("X*.y"), "no node matches 'X*'");
}

TEST_CASE("a list that the host holds is not changed by later frames") {
  Player play(
      R"(DEF Clock TimeSensor { loop TRUE } DEF Morph CoordinateInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 8 0 0 ] }
                 ROUTE Clock.fraction_changed TO Morph.set_fraction)");
  const Value held = play.to(0.25).world.value(play.world.field("Morph.value_changed"));
  CHECK(play.to(0.75)["Morph.value_changed"] == Numbers{6, 0, 0});
  CHECK(Numbers(held) == Numbers{2, 0, 0});
}

TEST_CASE("a restored world replays bit for bit, with followers in flight and events queued") {
  World world(everything());
  traceOf(world, Timeline::read(X3FLOW_SOURCE "/tests/fuzz/everything.events", world), 0, 7);
  const auto scale = world.field<Vec3f>("Man.scale");
  for (const float x : {1.0F, 2.0F, 3.0F}) world.send(scale, {x, 1, 1});
  const Snapshot saved = world.snapshot();
  const std::string first = traceOf(world, Timeline(), 8, 30);
  CHECK(has(first, "Man.scale[3,1,1]"));
  world.restore(saved);
  CHECK(world.get(scale) == Vec3f{1, 1, 1});
  CHECK(traceOf(world, Timeline(), 8, 30) == first);
}

TEST_CASE("worlds on several threads share a scene and give the same bits") {
  const std::string expected = wholeTrace(everything());
  const Scene scene = everything();
  std::array<std::string, 3> traces;
  {
    std::vector<std::jthread> threads;
    for (unsigned i = 0; i < traces.size(); ++i)
      threads.emplace_back([&, i] { traces[i] = wholeTrace(scene, {.threads = i + 1}); });
  }
  for (const std::string& trace : traces) CHECK(trace == expected);
}

TEST_CASE("AVX2 and AVX-512 give the same bits" * doctest::skip((hwy::SupportedTargets() & HWY_AVX3) == 0)) {
  const std::string wide = wholeTrace(everything());
  hwy::SetSupportedTargetsForTest(HWY_AVX2);
  const std::string narrow = wholeTrace(everything());
  hwy::SetSupportedTargetsForTest(0);
  CHECK(narrow == wide);
}

}  // namespace
}  // namespace x3flow::test
