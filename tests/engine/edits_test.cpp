#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

template <class T>
Value listOf(std::initializer_list<T> items) {
  return Value::of(List<T>(items));
}

void route(World& world, std::string_view from, std::string_view to) {
  world.addRoute(world.field(from), world.field(to));
}

TEST_CASE("a scene can be built in code") {
  Player play(emptyScene());
  World& world = play.world;
  world.addNode("TimeSensor", "Clock", {{"loop", Value::of(true)}, {"cycleInterval", Value::of(4.0)}});
  world.addNode("PositionInterpolator", "Path",
                {{"key", listOf({0.0F, 1.0F})}, {"keyValue", listOf<Vec3f>({{}, {8, 0, 0}})}});
  const NodeId inner = world.addNode("Transform", "Inner", {{"translation", Value::of(Vec3f{0, 1, 0})}});
  const NodeId outer = world.addNode("Transform", "Outer", {{"children", listOf({inner})}});
  world.addRoot(outer);
  world.addRoot(world.addNode("Viewpoint", "View"));
  route(world, "Clock.fraction_changed", "Path.set_fraction");
  route(world, "Path.value_changed", "Outer.translation");
  CHECK(play["Inner.translation"] == Numbers{0, 1, 0});
  CHECK(play.to(1)["Inner.@world"].all[12] == 2);
  CHECK(play.text("View.isBound") == "TRUE");
  CHECK(world.roots().front() == outer);
  CHECK(world.children(outer) == std::vector{inner});
  CHECK(world.typeName(inner) == "Transform");
}

TEST_CASE("an edit keeps handles, followers in flight, and values") {
  Player play(
      "DEF D ScalarDamper { order 1 tau 1 } DEF A PointLight { } DEF B PointLight { } ROUTE D.value_changed "
      "TO A.intensity",
      "0 D.set_destination 1");
  World& world = play.world;
  const auto a = world.field<float>("A.intensity");
  const auto b = world.field<float>("B.intensity");
  play.to(1);
  CHECK(world.get(a) == doctest::Approx(0.632121));
  world.removeRoute(world.field("D.value_changed"), a);
  route(world, "D.value_changed", "B.intensity");
  CHECK(world.scene().warnings().empty());
  CHECK(world.get(b) == 1);
  play.to(2);
  CHECK(world.get(a) == doctest::Approx(0.632121));
  CHECK(world.get(b) == doctest::Approx(0.864665));
}

TEST_CASE("an edit that touches nothing else changes no event of a busy scene") {
  const Scene scene = load(X3FLOW_SOURCE "/tests/fuzz/everything.x3dv");
  const auto traceOf = [&](bool edits) {
    Playback playback(scene, 8);
    playback.readEvents(X3FLOW_SOURCE "/tests/fuzz/everything.events");
    for (const AnyField field : playback.world.routedFields()) playback.world.watch(field);
    std::string text;
    while (playback.frames() < 40) {
      if (edits) playback.world.addNode("Group");
      playback.step();
      for (const Event& event : playback.world.events())
        appendClassic(text.append('\n' + playback.world.name(event.field)), event.value,
                      &playback.world.scene());
    }
    return text;
  };
  CHECK(traceOf(true) == traceOf(false));
}

TEST_CASE("a removed node leaves its parents, its ROUTEs and its stack, and its handles say so") {
  Player play(
      R"(DEF G Group { children [ DEF V Viewpoint { } DEF T TimeSensor { loop TRUE } ] } DEF W Viewpoint { } DEF L PointLight { }
                 ROUTE T.fraction_changed TO L.intensity)",
      "0.5 W.set_bind TRUE");
  World& world = play.world;
  const auto loop = world.field<bool>("T.loop");
  play.to(0.5);
  CHECK(world.get(loop));
  world.send(loop, true);
  world.send(world.field<List<NodeId>>("G.addChildren"), std::array{world.node("W")});
  world.removeNode(world.node("T"));
  world.removeNode(world.node("W"));
  CHECK_THROWS_WITH(world.get(loop), "T has been removed");
  CHECK_THROWS_WITH(world.send(loop, true), "T has been removed");
  CHECK_THROWS_AS(world.field("T.loop"), Error);
  CHECK(play.sends("V.isBound", 1) == "0.625=TRUE");
  CHECK(play.text("G.children") == "[USE V]");
  CHECK(play["L.intensity"] == Numbers{0.5});
  CHECK(world.roots().size() == 2);
}

TEST_CASE("a loaded scene can be added any number of times, with its PROTOs") {
  Player play(emptyScene());
  const Scene orrery = load(X3FLOW_SOURCE "/scenes/orrery.wrl");
  const NodeId first = play.world.addScene(orrery, "A");
  play.to(1).world.addScene(orrery, "B");
  CHECK(play.to(2)["B/Moon/Body.@world"].all[14] == doctest::Approx(-11));
  play.world.send(play.world.field<Vec3f>("B/Planet.radius"), {20, 0, 0});
  CHECK(play.to(3).text("A/Planet/Body.translation") == "10 0 0");
  CHECK(play.text("B/Planet/Body.translation") == "20 0 0");
  const AnyField inner = play.world.field("A/Moon/Arm.rotation");
  play.world.removeNode(first);
  CHECK_THROWS_WITH(play.world.value(inner), "A/Moon/Arm has been removed");
}

TEST_CASE("edits outlive the loading of an Inline") {
  Player play(loadText("#X3D V4.0 utf8\nDEF In Inline { load FALSE url \"door.x3dv\" } DEF A PointLight { } "
                       "DEF B PointLight { } DEF Gone Group { } ROUTE A.on TO B.on",
                       X3FLOW_SOURCE "/scenes/main"),
              "1 In.load TRUE\n2 A.on FALSE");
  World& world = play.world;
  world.addRoot(world.addNode("PointLight", "C", {{"radius", Value::of(7.0F)}}));
  world.removeRoute(world.field("A.on"), world.field("B.on"));
  route(world, "A.on", "C.on");
  world.removeNode(world.node("Gone"));
  play.to(2);
  CHECK(play.text("B.on") + play.text("C.on") + play.text("C.radius") + play.text("In/Damper.tau") ==
        "TRUEFALSE71");
  CHECK(world.roots().size() == 4);
}

TEST_CASE("a restore undoes and redoes edits") {
  World world(sceneOf("DEF A PointLight { }"));
  const auto a = world.field<bool>("A.on");
  const Snapshot before = world.snapshot();
  const auto b = world.field<bool>(world.addNode("PointLight", "B"), "on");
  world.addRoute(a, b);
  world.send(a, false);
  const Snapshot after = world.snapshot();
  world.removeNode(world.node("A"));
  world.restore(before);
  CHECK_THROWS_AS(world.get(b), Error);
  world.step(0);
  CHECK(world.get(a));
  world.restore(after);
  world.step(0);
  CHECK(!world.get(b));
}

TEST_CASE("an edit that makes no sense is refused, and changes nothing") {
  World world(sceneOf("DEF T TimeSensor { } DEF L PointLight { }"));
  CHECK_THROWS_WITH(world.addNode("Grop"), "there is no node type 'Grop'; did you mean Group?");
  CHECK_THROWS_WITH(world.addNode("Group", "T"), "a node is already named 'T'");
  CHECK_THROWS_WITH(world.addNode("Sphere", "", {{"radius", Value::of(1)}}),
                    "Sphere.radius is SFFloat, not SFInt32");
  CHECK_THROWS_WITH(route(world, "T.time", "L.intensity"), "T.time is SFTime, but L.intensity is SFFloat");
  CHECK_THROWS_WITH(route(world, "L.on", "T.isActive"), "T.isActive takes no events");
  CHECK_THROWS_WITH(world.removeRoute(world.field("T.isActive"), world.field("L.on")),
                    "there is no ROUTE from T.isActive to L.on");
  CHECK_THROWS_WITH(world.removeNode(NodeId{99}), "this is no node of the scene");
  world.addNode("ScalarInterpolator", "I", {{"key", listOf({0.0F})}});
  world.step(0);
  REQUIRE(world.warnings().size() == 1);
  CHECK(world.warnings()[0].problem == Problem::keyMismatch);
}

TEST_CASE("after a rollback a handle serves the node that is added again, and no other") {
  World world(emptyScene());
  const Snapshot start = world.snapshot();
  const auto scale = world.field<Vec3f>(world.addNode("Transform", "Bullet"), "scale");
  world.watch(scale);
  world.step(0);
  world.restore(start);
  world.addNode("Transform", "Enemy");
  world.step(0);
  CHECK_THROWS_AS(world.get(scale), Error);
  world.restore(start);
  CHECK(world.field(world.addNode("Transform", "Bullet"), "scale") == scale);
  world.send(scale, {2, 2, 2});
  world.step(0);
  CHECK(world.events().size() == 1);
}

TEST_CASE("a value cannot be made of the wrong scalars") {
  CHECK_THROWS_WITH(Value::of(0.5, FieldType::SFFloat), "SFFloat cannot be made of 1 SFDouble");
  CHECK_THROWS_AS(Value::of(1.0F, FieldType::SFVec3f), Error);
  CHECK_THROWS_AS(Value::of(7, FieldType::MFString), Error);
}

}  // namespace
}  // namespace x3flow::test
