#include "tests/support/support.hpp"

#include <cmath>
#include <numbers>

namespace x3flow::test {
namespace {

constexpr double quarter = std::numbers::pi / 2;

/// Points along `direction` at a point of a node.
Pointer pointAt(const Player& play, std::string_view node, Vec3f point, Vec3f direction = {0, 0, -1}) {
  const Vec3f origin{point.x - 10 * direction.x, point.y - 10 * direction.y, point.z - 10 * direction.z};
  return {{origin, direction}, Hit{play.world.scene().node(node), point}};
}

TEST_CASE("a click hovers, presses and releases in three frames, or in as many as there are") {
  const char* scene = "DEF S TouchSensor { }";
  CHECK(Player(scene, "1 click S").sends("S.isOver", 2) == "0.75=TRUE");
  CHECK(Player(scene, "1 click S").sends("S.isActive", 2) == "0.875=TRUE 1=FALSE");
  CHECK(Player(scene, "0.9 click S").sends("S.touchTime", 2) == "1=1");
  CHECK(Player(scene, "0 click S").sends("S.touchTime", 2) == "0=0");
  CHECK(Player(scene, "0.125 click S").sends("S.isActive", 2) == "0=TRUE 0.125=FALSE");
  CHECK(Player(scene, "1 click S 1 2 3").sends("S.hitPoint_changed", 2) == "0.75=1 2 3");
}

TEST_CASE("two sensors can be clicked at once, and the pointer leaves one for the next") {
  const char* scene = "DEF A TouchSensor { } DEF B TouchSensor { }";
  CHECK(Player(scene, "1 click A\n1 click B").sends("A.touchTime", 2) == "1=1");
  CHECK(Player(scene, "1 click A\n1 click B").sends("B.touchTime", 2) == "1=1");
  CHECK(Player(scene, "1 click A\n2 click B").sends("A.isOver", 3) == "0.75=TRUE 1.75=FALSE");
  CHECK(Player(scene, "1 press A\n2 leave A\n3 release A").sends("A.touchTime", 4).empty());
}

TEST_CASE("a sensor that is disabled or hidden ignores gestures, and lets go when it is disabled") {
  CHECK(Player("DEF S TouchSensor { enabled FALSE }", "1 click S\n2 S.enabled TRUE\n3 click S")
            .sends("S.touchTime", 4) == "3=3");
  CHECK(Player("DEF W Switch { children DEF S TouchSensor { } }", "1 click S\n2 W.whichChoice 0\n3 click S")
            .sends("S.touchTime", 4) == "3=3");
  CHECK(Player("DEF S PlaneSensor { }", "1 press S\n2 S.enabled FALSE\n3 release S").sends("S.isActive", 4) ==
        "1=TRUE 2=FALSE");
  CHECK(Player("DEF S TouchSensor { enabled FALSE }", "1 press S\n2 S.enabled TRUE\n3 release S")
            .sends("S.isActive", 4)
            .empty());
}

TEST_CASE("the lowest enabled sensors above a hit respond together, and an Anchor competes") {
  Player play(R"(DEF Top TouchSensor { }
    Transform { translation 5 0 0 scale 2 2 2 children [
      DEF A TouchSensor { } DEF B PlaneSensor { } DEF Near Shape { }
      Anchor { children DEF Link Shape { } }
      Group { children [ TouchSensor { enabled FALSE } DEF Deep Shape { } ] } ] }
    DEF Far Shape { })");
  auto over = [&, time = 0](std::string_view node) mutable {
    play.world.act(pointAt(play, node, {7, 2, 0}));
    play.to(++time);
    return play.text("Top.isOver") + ' ' + play.text("A.isOver") + ' ' + play.text("B.isOver");
  };
  CHECK(over("Near") == "FALSE TRUE TRUE");
  CHECK(play["A.hitPoint_changed"] == Numbers{1, 1, 0});
  CHECK(over("Link") == "FALSE FALSE FALSE");
  CHECK(over("Deep") == "FALSE TRUE TRUE");
  CHECK(over("Far") == "TRUE FALSE FALSE");
}

TEST_CASE("a press and a release in one frame both show, and a held sensor keeps the pointer") {
  Player play(
      "Group { children [ DEF A TouchSensor { } DEF One Shape { } ] } Group { children [ DEF B TouchSensor { "
      "} DEF Two Shape { } ] }");
  for (const Gesture& gesture :
       {Gesture(pointAt(play, "One", {})), Gesture(Button{true}), Gesture(Button{false}),
        Gesture(Button{true}), Gesture(pointAt(play, "Two", {}))})
    play.world.act(gesture);
  CHECK(play.sends("A.isActive", 1) == "0=TRUE 0.125=FALSE 0.25=TRUE");
  CHECK(play.text("B.isOver") == "FALSE");
  play.world.act(Button{false});
  CHECK(play.sends("A.touchTime", 2).empty());
}

TEST_CASE("a plane sensor adds its offset, clamps, and keeps the result") {
  const char* scene = "DEF S PlaneSensor { offset 1 0 0 minPosition 0 0 maxPosition 4 -1 }";
  Player play(scene, "1..2 drag S 0 0 0 to 2 8 0\n3..4 drag S 5 5 0 to 10 5 0");
  CHECK(play.to(1.5)["S.translation_changed"] == Numbers{2, 4, 0});
  CHECK(play.to(2)["S.offset"] == Numbers{3, 8, 0});
  CHECK(play.to(4)["S.translation_changed"] == Numbers{4, 8, 0});
  CHECK(play["S.trackPoint_changed"] == Numbers{10, 5, 0});
  CHECK(Player("DEF S PlaneSensor { autoOffset FALSE }", "1 drag S 0 0 0 to 2 8 0").to(2)["S.offset"] ==
        Numbers{0, 0, 0});
}

TEST_CASE("a drag follows the ray in the coordinates that the sensor had at the press") {
  Player play(R"(DEF T Transform { scale 2 2 2 children [ DEF S PlaneSensor { } DEF Box Shape { } ] }
                 ROUTE S.translation_changed TO T.translation)");
  play.world.act(pointAt(play, "Box", {0, 0, 2}));
  play.world.act(Button{true});
  play.to(1).world.act(Pointer{{{0, 0, 10}, {1, 0, -2}}});
  CHECK(play.to(2)["T.translation"] == Numbers{2, 0, 0});
  play.world.act(Pointer{{{0, 0, 10}, {1, 1, -1}}});
  CHECK(play.to(3)["T.translation"] == Numbers{4, 4, 0});
}

TEST_CASE("a cylinder sensor tracks its side, or its top when seen along the axis") {
  const auto turned = [](Vec3f start, Vec3f direction, const Ray& next) {
    Player play("DEF S CylinderSensor { } DEF Drum Shape { }");
    play.world.act(pointAt(play, "Drum", start, direction));
    play.world.act(Button{true});
    play.to(1).world.act(Pointer{next});
    return play.to(2)["S.rotation_changed"];
  };
  CHECK(turned({0, 0, 1}, {0, 0, -1}, {{0.5, 0, 10}, {0, 0, -1}}) == Numbers{0, 1, 0, std::asin(0.5)});
  CHECK(turned({0, 1, 1}, {0, -1, 0}, {{-3, 10, 0}, {0, -1, 0}}) == Numbers{0, 1, 0, -quarter});
  CHECK(Player("DEF S CylinderSensor { offset 1 maxAngle 2 }", "1 drag S 0 0 1 to 1 0 0").to(1)["S.offset"] ==
        Numbers{2});
  CHECK(Player("DEF S CylinderSensor { }",
               "1 press S 0 0 1\n2 move S 1 0 0\n3 move S 0 0 -1\n4 release S -1 0 0")
            .to(4)["S.offset"] == Numbers{3 * quarter});
}

TEST_CASE("a sphere sensor turns its offset by the arc that was dragged") {
  // A quarter turn about Z and then one about Y is a third of a turn about the diagonal.
  Player play("DEF S SphereSensor { offset 0 0 1 1.5707963 }", "1 drag S 0 0 2 to 2 0 0");
  const double part = std::numbers::inv_sqrt3;
  CHECK(play.to(1)["S.offset"] == Numbers{part, part, part, 4 * quarter / 3});
}

TEST_CASE("a proximity sensor follows the viewer in its own coordinates") {
  const char* scene =
      "Transform { translation 10 0 0 rotation 0 1 0 1.5707963 children DEF P ProximitySensor { size 4 4 4 } "
      "}";
  const char* walk = "1 viewer 10 0 1\n2 viewer 10 1 1 0 1 0 2\n3 viewer 0 0 0";
  CHECK(Player(scene, walk).sends("P.isActive", 4) == "1=TRUE 3=FALSE");
  CHECK(Player(scene, walk).sends("P.exitTime", 4) == "3=3");
  Player play(scene, walk);
  CHECK(play.to(2)["P.position_changed"] == Numbers{-1, 1, 0});
  CHECK(play["P.orientation_changed"] == Numbers{0, 1, 0, 2 - quarter});
  CHECK(play.sends("P.position_changed", 2.9).empty());
}

TEST_CASE("a proximity sensor's instances make one region, and a hidden or empty one has none") {
  const char* twice = "DEF P ProximitySensor { size 2 2 2 } Transform { translation 9 0 0 children USE P }";
  CHECK(Player(twice, "1 viewer 0 0 0\n2 viewer 9 0 0\n3 viewer 5 0 0").sends("P.isActive", 4) ==
        "1=TRUE 3=FALSE");
  CHECK(Player("DEF W Switch { children DEF P ProximitySensor { size 99 99 99 } }",
               "1 W.whichChoice 0\n2 P.size 99 0 99")
            .sends("P.isActive", 3) == "1=TRUE 2=FALSE");
}

TEST_CASE("sensors see in the same timestamp where the cascade has moved the Viewpoint") {
  Player play(
      R"(DEF Car Transform { children Viewpoint { position 0 1 0 } } DEF P ProximitySensor { size 99 99 99 } DEF Hud Transform { }
    DEF T TimeSensor { loop TRUE cycleInterval 8 } DEF Road PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 8 0 0 ] }
    ROUTE T.fraction_changed TO Road.set_fraction  ROUTE Road.value_changed TO Car.translation
    ROUTE P.position_changed TO Hud.translation)");
  CHECK(play.to(3)["Hud.translation"] == Numbers{3, 1, 0});
  CHECK(play.world.viewer().position == Vec3f{3, 1, 0});
}

TEST_CASE("a timer that ends in the frame in which a sensor restarts it says so in the next") {
  Player play(
      R"(DEF V Viewpoint { } DEF P ProximitySensor { size 2 2 2 } DEF T TimeSensor { } ROUTE P.enterTime TO T.startTime)",
      "0 T.startTime now\n1 V.position 0 0 0");
  CHECK(play.sends("T.isActive", 3) == "0=TRUE 1=FALSE 1.125=TRUE 2=FALSE");
}

TEST_CASE("binding a Viewpoint takes a viewer that has been moved there") {
  Player play("Viewpoint { } DEF B Viewpoint { position 1 2 3 } DEF Stay Viewpoint { jump FALSE }",
              "0 viewer 7 7 7\n1 Stay.set_bind TRUE\n2 B.set_bind TRUE");
  CHECK(play.to(1).world.viewer().position == Vec3f{7, 7, 7});
  CHECK(play.to(2).world.viewer().position == Vec3f{1, 2, 3});
}

TEST_CASE("a visibility sensor is active while its box meets the view") {
  // At a distance of 10, the default view reaches 4.14 up and 5.52 across.
  const char* scene = "DEF V VisibilitySensor { size 0.1 0.1 0.1 }";
  CHECK(Player(scene, "1 viewer 0 4.3 10\n2 viewer 5.4 0 10\n3 viewer 0 0 10 0 1 0 3.14")
            .sends("V.isActive", 4) == "0=TRUE 1=FALSE 2=TRUE 3=FALSE");
}

TEST_CASE("a transform sensor follows its target's bounds") {
  const char* scene =
      R"(DEF Ball Transform { translation 9 0 0 children Transform { scale 2 2 2 children Shape { geometry Sphere { } } } }
                         DEF Goal TransformSensor { center 0 1 0 size 2 2 2 targetObject USE Ball })";
  Player play(scene, "1 Ball.translation 3.1 0 0\n2 Ball.translation 2.9 0 0");
  CHECK(play.sends("Goal.enterTime", 3) == "2=2");
  CHECK(play["Goal.position_changed"] == Numbers{2.9, -1, 0});
}

TEST_CASE("an LOD picks its level in local distances, up to its last child") {
  const char* scene =
      "Transform { scale 2 2 2 children DEF L LOD { range [ 4 8 12 ] children [ Group { } Group { } Group { "
      "} ] } }";
  CHECK(Player(scene, "1 viewer 0 0 7\n2 viewer 0 0 16\n3 viewer 0 0 99").sends("L.level_changed", 4) ==
        "0=1 1=0 2=2");
}

TEST_CASE("a billboard turns its children toward the viewer") {
  Player play("Billboard { children DEF Sign Transform { translation 0 0 1 } }", "1 viewer 5 3 0");
  CHECK(play.to(1)["Sign.@world"] == Numbers{0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1});
  Player free("Billboard { axisOfRotation 0 0 0 children DEF Sign Transform { translation 0 0 5 } }",
              "1 viewer 0 3 4");
  CHECK(free.to(1)["Sign.@world"] == Numbers{1, 0, 0, 0, 0, 0.8, -0.6, 0, 0, 0.6, 0.8, 0, 0, 3, 4, 1});
}

TEST_CASE("a key sensor tells characters, action keys and modifiers apart") {
  const char* keys = "1 key é\n2 key Left\n3 key Shift down\n4 key Shift up";
  const auto sends = [&](const char* field) { return Player("DEF K KeySensor { }", keys).sends(field, 5); };
  CHECK(sends("K.keyPress") == "1=\"é\"");
  CHECK(sends("K.keyRelease") == "1.125=\"é\"");
  CHECK(sends("K.actionKeyPress") == "2=19");
  CHECK(sends("K.shiftKey") == "3=TRUE 4=FALSE");
  CHECK(Player("DEF A KeySensor { } DEF B StringSensor { enabled FALSE }", "1 B.enabled TRUE")
            .sends("A.enabled", 2) == "1=FALSE");
}

TEST_CASE("a string sensor edits its text, and hands it over on Enter") {
  const char* keys = "0 type \"aé\"\n1 key Backspace\n2 key b\n3 key Enter\n4 key c";
  CHECK(Player("DEF S StringSensor { }", keys).sends("S.enteredText", 5) ==
        R"(0="a" 0.25="aé" 1="a" 2="ab" 4="c")");
  CHECK(Player("DEF S StringSensor { deletionAllowed FALSE }", keys).sends("S.finalText", 5) == R"(3="aéb")");
}

TEST_CASE("a clip keeps time once it has a duration") {
  CHECK(Player("DEF C AudioClip { pitch 2 }", "0 duration C 3\n1 C.startTime now").sends("C.isActive", 5) ==
        "1=TRUE 2.5=FALSE");
  CHECK(Player("DEF M MovieTexture { loop TRUE }", "2 duration M 1").sends("M.isActive", 5) == "2=TRUE");
  CHECK(Player("DEF C AudioClip { }", "1 C.startTime now").sends("C.isActive", 5).empty());
}

TEST_CASE("a sensor under 2^40 paths is not followed path by path") {
  std::string scene = "DEF G0 ProximitySensor { size 99 99 99 }";
  for (int i = 1; i <= 40; ++i) scene += numbered(" DEF G# Group { children [ USE G@ USE G@ ] }", i);
  CHECK(Player(scene).sends("G0.isActive", 1) == "0=TRUE");
}

TEST_CASE("a snapshot keeps a drag in hand and keys that are waiting") {
  World world(sceneOf("DEF S PlaneSensor { } DEF K StringSensor { }"));
  const NodeId sensor = world.scene().node("S");
  world.act(Touch{sensor, Touch::Action::press, Vec3f{1, 0, 0}});
  for (const char* key : {"a", "b"}) world.act(Key{key});
  world.step(0);
  const Snapshot saved = world.snapshot();
  for (int round = 0; round < 2; ++round) {
    world.act(Touch{sensor, Touch::Action::release, Vec3f{4, 0, 0}});
    world.step(1);
    CHECK(world.get(world.field<Vec3f>("S.offset")) == Vec3f{3, 0, 0});
    CHECK(world.get(world.field<std::string>("K.enteredText")) == "ab");
    world.restore(saved);
  }
}

TEST_CASE("a gesture that makes no sense is a located error") {
  const auto error = [](const char* events) -> std::string {
    try {
      Player("DEF Open TouchSensor { } DEF G Group { }", events);
    } catch (const LoadError& fault) {
      return fault.what();
    }
    return "read";
  };
  CHECK(error("1 clik Open") ==
        "events:1:3: error: 'clik' is neither a gesture nor a Node.field; did you mean click?");
  CHECK(error("\n1 click Opn") == "events:2:9: error: no node is named 'Opn'; did you mean Open?");
  CHECK(error("1 click G") == "events:1:9: error: G (Group) is no TouchSensor or drag sensor");
  CHECK(has(error("1 key Shfit"), "did you mean Shift?"));
  CHECK(has(error("1..2 click Open"), "one time, not a span"));
  CHECK(has(error("1 viewer 0 nan 0"), "events:1:12: error:"));
}

TEST_CASE("a drag that begins as another ends adds to it") {
  const char* drags = "1..2 drag S 0 0 0 to 1 0 0\n2..3 drag S 0 0 0 to 1 0 0";
  CHECK(Player("DEF S PlaneSensor { }", drags).sends("S.isActive", 4) == "1=TRUE 2=FALSE 2.125=TRUE 3=FALSE");
  CHECK(Player("DEF S PlaneSensor { }", drags).to(1.875)["S.translation_changed"] == Numbers{0.875, 0, 0});
  CHECK(Player("DEF S PlaneSensor { }", drags).to(3)["S.offset"] == Numbers{2, 0, 0});
}

TEST_CASE("the sensors of an Inline that is loaded again start afresh") {
  ScratchFolder folder;
  folder.write("in.x3dv", "#X3D V4.0 utf8\nDEF P ProximitySensor { size 99 99 99 }");
  Player play(load(folder.write("out.x3dv", "#X3D V4.0 utf8\nDEF I Inline { url \"in.x3dv\" }")),
              "1 I.load FALSE\n2 I.load TRUE");
  CHECK(play.sends("I/P.enterTime", 3) == "0=0 2.125=2.125");
}

TEST_CASE("a transform sensor notices that a shape which two targets share has grown") {
  Player play(
      R"(DEF A Transform { translation 9 0 0 children DEF S Shape { geometry PointSet { coord DEF C Coordinate { point 0 0 0 } } } }
    DEF B Transform { translation 5 0 0 children USE S }
    DEF ToA TransformSensor { size 2 2 2 targetObject USE A }  DEF ToB TransformSensor { size 2 2 2 targetObject USE B })",
      "1 C.point [ 0 0 0, -5 0 0 ]\n2 C.point [ 0 0 0, -9 0 0 ]");
  CHECK(play.sends("ToA.enterTime", 3) == "2=2");
  CHECK(play.text("ToB.enterTime") == "1");
}

TEST_CASE("a transform sensor notices a move below its target") {
  CHECK(Player("DEF Ball Group { children DEF In Transform { translation 9 0 0 children Shape { geometry Box "
               "{ } } } } DEF Goal TransformSensor { size 2 2 2 targetObject USE Ball }",
               "1 In.translation 5 0 0\n2 In.translation 0 0 0")
            .sends("Goal.enterTime", 3) == "2=2");
}

TEST_CASE("a transform sensor sees in the same frame where a billboard below its target has turned") {
  Player play(R"(
    DEF Sign Transform { children Billboard {
      children Transform { translation 0 0 2 children Shape { geometry Box { } } } } }
    Billboard { children DEF S TransformSensor { size 20 20 20 targetObject USE Sign } })",
              "1 viewer 10 0 0");
  CHECK(play.to(0.875)["S.position_changed"] == Numbers{0, 0, 2});
  // The two turn together.
  CHECK(play.to(1)["S.position_changed"] == Numbers{0, 0, 2});
}

}  // namespace
}  // namespace x3flow::test
