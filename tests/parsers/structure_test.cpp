// PROTO, EXTERNPROTO, Inline, IMPORT, UNIT and Script.
#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

const std::string header = "#X3D V4.0 utf8\n";

TEST_CASE("each instance has its own copy of the body, and of a default's nodes") {
  Player play(R"(
    PROTO Inner [ inputOutput SFFloat level 1 ] { DEF Lamp PointLight { intensity IS level } }
    PROTO Outer [ inputOutput SFFloat level 2  initializeOnly MFNode parts DEF Part Group { } ] {
      DEF G Group { children IS parts } DEF In Inner { level IS level } }
    DEF A Outer { } DEF B Outer { level 3 parts DEF Mine Group { } })",
              "1 A.level 5\n2 B/In/Lamp.intensity 6");
  CHECK(play.text("A/G.children") + play.text("B/G.children") == "[USE A/Part][USE Mine]");
  CHECK(play.text("A/In/Lamp.intensity") + play.text("B/In/Lamp.intensity") == "23");
  play.to(1);
  CHECK(play.text("A/In/Lamp.intensity") + play.text("B/In/Lamp.intensity") == "53");
  CHECK(play.sends("B.level", 2) == "2=6");
}

TEST_CASE("an inputOnly field of an instance delivers every event of a fan-in") {
  Player play(
      R"(PROTO Flip [ inputOnly SFBool flip outputOnly SFBool state ] { BooleanToggle { set_boolean IS flip toggle IS state } }
    DEF F Flip { } DEF A PointLight { } DEF B PointLight { } ROUTE A.on TO F.flip ROUTE B.on TO F.flip)",
      "1 A.on TRUE\n1 B.on TRUE\n2 A.on TRUE");
  CHECK(play.sends("F.state", 2) == "1=FALSE 2=TRUE");
}

TEST_CASE("fields that are IS one inputOutput field change together, whichever changes first") {
  Player play(R"(PROTO Switched [ inputOutput SFBool on FALSE inputOnly SFBool flip ] {
      BooleanToggle { toggle IS on set_boolean IS flip } DEF T TimeSensor { loop TRUE enabled IS on } }
    DEF S Switched { })",
              "1 S.flip TRUE\n2 S.on FALSE\n3 S.flip TRUE");
  CHECK(play.sends("S/T.isActive", 3) == "1=TRUE 2=FALSE 3=TRUE");
}

TEST_CASE("a timer behind IS is not in a cycle: stop and start in one timestamp restart it silently") {
  Player play(R"(PROTO Timer [ inputOutput SFTime start 0 inputOutput SFTime stop 0 outputOnly SFBool on ] {
      DEF T TimeSensor { cycleInterval 2 startTime IS start stopTime IS stop isActive IS on } }
    DEF I Timer { })",
              "0 I.start now\n1 I.start now\n1 I.stop now");
  CHECK(play.sends("I.on", 4) == "0=TRUE 3=FALSE");
}

TEST_CASE("a default may USE a node from around the PROTO, and a PROTO may take a standard name") {
  Player play(
      R"(DEF Shared Coordinate { point 1 2 3 } PROTO Box [ initializeOnly SFNode points USE Shared ] { DEF S HAnimSegment { coord IS points } }
                 DEF B Box { })",
      "1 Shared.point 4 5 6");
  CHECK(play.to(1)["B/S.@points"] == Numbers{4, 5, 6});
}

TEST_CASE("a fault in a PROTO is said once, however many instances it has") {
  const Scene scene = sceneOf(
      "PROTO P [ field SFInt32 n 0 ] { DEF I ScalarInterpolator { key [ 0 1 ] keyValue 1 set_fraction IS n } "
      "} P { } P { }");
  CHECK(warningsOf(scene) ==
        "2:72: I has 1 values in keyValue for 2 keys; it needs one for each\n"
        "2:83: set_fraction IS n: types differ (SFFloat and SFInt32)");
}

TEST_CASE("recursion is an error, and doubling is refused before it is expanded") {
  CHECK(has(errorOf("PROTO P [ ] { Group { children P { } } }"), "2:32: PROTO P is recursive"));
  CHECK(has(errorOf("DEF G Group { children Group { children USE G } }"), "USE G is recursive"));
  CHECK(errorOf("DEF G Group { children Script { field SFNode parent USE G } }") == "loaded");
  std::string doubling = "PROTO P0 [ ] { Group { } }\n";
  for (int i = 1; i <= 40; ++i) doubling += numbered("PROTO P# [ ] { P@ { } P@ { } }\n", i);
  CHECK(has(errorOf(doubling + "P40 { }"), "more than 20000000 nodes"));

  ScratchFolder folder;
  folder.write("b.x3dv", header + R"(Inline { url "./a.x3dv" })");
  CHECK_THROWS_WITH(load(folder.write("a.x3dv", header + R"(Inline { url "b.x3dv" })")),
                    doctest::Contains("Inline is recursive"));
  CHECK_THROWS_WITH(
      load(folder.write("c.x3dv", header + R"(EXTERNPROTO E [ ] "c.x3dv#P" PROTO P [ ] { E { } } P { })")),
      doctest::Contains("EXTERNPROTO E is recursive"));
}

TEST_CASE("URLs are relative to the file that wrote them, and tried in order") {
  ScratchFolder folder;
  folder.write(
      "lib/parts.x3dv",
      header + R"(PROTO Part [ inputOutput MFString url "own.x3dv" ] { DEF In Inline { url IS url } })");
  folder.write("lib/own.x3dv", header + "DEF Own Group { }");
  folder.write("my café.x3dv", header + "DEF Given Group { }");
  folder.write("image.png", "secret");
  const Scene scene = load(folder.write(
      "main.x3dv", header + R"(EXTERNPROTO P [ inputOutput MFString url ] [ "urn:x:y" "lib\parts.x3dv" ]
    DEF A P { } DEF B P { url [ "absent.x3d" "image.png" "my%20caf%C3%A9.x3dv" ] })"));
  CHECK(warningsOf(scene).empty());
  CHECK(scene.node("A/In/Own") != NodeId::null);
  CHECK(scene.node("B/In/Given") != NodeId::null);
}

TEST_CASE(
    "what an Inline cannot load is a warning that quotes nothing from the file; a syntax error is an error") {
  ScratchFolder folder;
  folder.write("secret.txt", "hunter2");
  folder.write("outside.x3dv", header + "Group { }");
  const std::string main = folder.write(
      "site/main.x3dv",
      header +
          R"(DEF I Inline { url [ "../secret.txt" "." "ftp:a.x3d" ] } Inline { url "../outside.x3dv" })");
  CHECK(warningsOf(load(main)) ==
        "2:16: Inline I stays empty: '../secret.txt' is no scene: it has no #VRML or #X3D header, <X3D> "
        "element or "
        "\"X3D\" object, and is no Nebula, Motion Machine or BVH file; '.' is not a regular file; "
        "'ftp:a.x3d' is not a local file");
  CHECK(has(warningsOf(load(main, {.root = folder / "site"})),
            "'../outside.x3dv' is outside the root directory"));
  folder.write("outside.x3dv", header + "Group {");
  CHECK_THROWS_WITH(load(main), doctest::Contains("outside.x3dv:2:8: error"));
}

TEST_CASE("a file that is inlined many times is parsed once, so its copies share their lists") {
  ScratchFolder folder;
  folder.write("mesh.x3dv", header + "DEF C Coordinate { point [ 1 2 3 ] }");
  World world(load(folder.write(
      "main.x3dv", header + R"(DEF A Inline { url "mesh.x3dv" } DEF B Inline { url "./mesh.x3dv" })")));
  CHECK(world.get(world.field<List<Vec3f>>("A/C.point")).data() ==
        world.get(world.field<List<Vec3f>>("B/C.point")).data());
}

struct Inlined {
  Inlined() {
    folder.write("one.x3dv", header + "DEF L PointLight { radius 1 } DEF V Viewpoint { } EXPORT L AS Lamp");
    folder.write("two.x3dv", header + "DEF M PointLight { radius 2 } EXPORT M AS Lamp");
    folder.write("bad.x3dv", header + "Group {");
  }

  Player play(std::string_view events) {
    return Player(load(folder.write("main.x3dv", header + R"(
      DEF In Inline { url "one.x3dv" } IMPORT In.Lamp DEF Sensor LoadSensor { children USE In } DEF Home Viewpoint { }
      DEF Source PointLight { } DEF Echo PointLight { } ROUTE Source.intensity TO Lamp.intensity ROUTE Lamp.intensity TO Echo.intensity
      DEF T TimeSensor { cycleInterval 8 } DEF Ramp ScalarInterpolator { key [ 0 1 ] keyValue [ 0 1 ] } DEF D ScalarDamper { order 1 tau 4 }
      ROUTE T.fraction_changed TO Ramp.set_fraction ROUTE Ramp.value_changed TO Echo.radius)")),
                  events);
  }

  ScratchFolder folder;
};

TEST_CASE_FIXTURE(Inlined, "ROUTEs to an imported node work while its Inline is loaded") {
  Player run = play(
      "0 Source.intensity 2\n1 In.load FALSE\n2 Source.intensity 3\n3 In.load TRUE\n4 Source.intensity 4\n"
      "5 In.url \"two.x3dv\"\n6 Source.intensity 5");
  CHECK(run.sends("Echo.intensity", 3.5) == "0=2");
  CHECK(run.text("In/L.intensity") == "1");
  CHECK(run.sends("Echo.intensity", 6) == "4=4 6=5");
  CHECK(run.text("Lamp.radius") + run.text("In/M.intensity") == "25");
}

TEST_CASE_FIXTURE(Inlined, "the rest of a scene goes on unchanged when an Inline changes") {
  Player run = play(
      "0 T.startTime 0.5\n0 Ramp.keyValue [ 0 16 ]\n0 D.set_destination 1\n0 Home.position 1 2 3\n0 "
      "Source.intensity 7\n"
      "0 In/V.set_bind TRUE\n0.25 In.load FALSE\n2 In.load TRUE");
  CHECK(run.sends("Home.isBound", 4) == "0.375=TRUE");
  CHECK(run["Echo.radius"] == Numbers{7});
  CHECK(run["Echo.intensity"] == Numbers{7});
  CHECK(run["D.value_changed"] == Numbers{0.6321206});
  CHECK(run["Home.position"] == Numbers{1, 2, 3});
}

TEST_CASE_FIXTURE(Inlined,
                  "a LoadSensor reports each load, and a file that fails while running is a warning") {
  Player run = play("1 In.url \"bad.x3dv\"\n2 In.url \"absent.x3dv\"\n3 In.url \"two.x3dv\"");
  CHECK(run.sends("Sensor.isLoaded", 4) == "0=TRUE 1.125=FALSE 2.125=FALSE 3.125=TRUE");
  CHECK(run["Sensor.loadTime"] == Numbers{3.125});
  REQUIRE(run.world.warnings().size() == 2);
  CHECK(has(run.world.warnings()[0].message, "bad.x3dv:2:8: expected"));
}

TEST_CASE_FIXTURE(Inlined, "a snapshot restores the Inlines as they were") {
  Player run = play("1 In.url \"two.x3dv\"");
  const Snapshot before = run.to(0.5).world.snapshot();
  const AnyField later = run.to(2).world.field("In/M.radius");
  run.world.restore(before);
  CHECK(run.text("Lamp.radius") == "1");
  CHECK_THROWS_WITH(run.world.value(later), "this field's node is not in the scene now");
}

TEST_CASE("UNIT converts angles and lengths, file by file, but not axes, scales or keys") {
  ScratchFolder folder;
  folder.write("plain.x3dv", header + "DEF T Transform { translation 100 0 0 }");
  Player play(load(folder.write("main.x3dv", header + R"(UNIT angle degree 0.0174532925 UNIT length cm 0.01
    PROTO P [ initializeOnly SFVec3f at 0 0 0 ] { DEF T Transform { translation IS at } }
    DEF T Transform { translation 100 0 0 rotation 0 2 0 90 scale 2 2 2 } DEF In Inline { url "plain.x3dv" } DEF I P { at 0 50 0 }
    DEF Path PositionInterpolator { key 1 keyValue 300 0 0 } DEF Size PositionInterpolator { key 1 keyValue 3 3 3 }
    ROUTE Path.value_changed TO T.translation ROUTE Size.value_changed TO T.scale)")));
  CHECK(play.text("T.translation") + ',' + play.text("T.rotation") + ',' + play.text("T.scale") ==
        "1 0 0,0 2 0 1.5708,2 2 2");
  CHECK(play.text("Path.key") + play.text("Path.keyValue") + play.text("Size.keyValue") ==
        "[1][3 0 0][3 3 3]");
  CHECK(play.text("In/T.translation") + ',' + play.text("I/T.translation") == "100 0 0,0 0.5 0");
}

TEST_CASE("a warning names each node that will not send, and how many fields it would have driven") {
  const Scene scene = sceneOf(R"(<X3D><Scene><Transform DEF='A'/><Transform DEF='B'/>
<ProtoDeclare name='P'><ProtoInterface><field name='at' type='SFVec3f' accessType='outputOnly'/></ProtoInterface><ProtoBody>
<Script DEF='Logic'><IS><connect nodeField='out' protoField='at'/></IS><field name='out' type='SFVec3f' accessType='outputOnly'/><![CDATA[ecmascript: <>]]></Script>
</ProtoBody></ProtoDeclare><ProtoInstance name='P' DEF='I'/><ProtoInstance name='P'/><TouchSensor/>
<ROUTE fromNode='I' fromField='at' toNode='A' toField='translation'/><ROUTE fromNode='I' fromField='at' toNode='B' toField='translation'/></Scene></X3D>)");
  CHECK(warningsOf(scene) ==
        "3:2: Script Logic is not executed, so the 2 fields routed from it will not move unless events play "
        "its out");
  CHECK(Player(scene, "0 I/Logic.out 1 2 3").to(0)["B.translation"] == Numbers{1, 2, 3});
}

TEST_CASE("addChildren through IS changes the instance's children, which sends them") {
  Player play(
      R"(PROTO G [ inputOutput MFNode children [ ] inputOnly MFNode add ] { DEF X Group { children IS children addChildren IS add } }
                 DEF A G { } DEF Out Group { } DEF C Shape { } ROUTE A.children TO Out.children)",
      "0 A.add USE C");
  play.to(0);
  CHECK(play.text("A.children") + play.text("A/X.children") + play.text("Out.children") ==
        "[USE C][USE C][USE C]");
}

TEST_CASE("a default that USEs a node from around its PROTO is that node") {
  Player play(
      "DEF Tr Transform { } PROTO L [ initializeOnly MFNode m [ USE Tr ] ] { DEF G Group { children IS m } } "
      "DEF A L { }",
      "1 A/G.removeChildren Tr");
  CHECK(play.text("A/G.children") == "[USE Tr]");
  CHECK(play.to(1).text("A/G.children") == "[]");
}

TEST_CASE("UNIT sees through IS, and into the original dampers") {
  Player play(R"(UNIT length cm 0.01
    PROTO P [ inputOutput SFVec3f to 0 0 0 inputOutput SFVec3f size 1 1 1 ] { DEF T Transform { translation IS to scale IS size } }
    EXTERNPROTO PositionDamper [ outputOnly SFVec3f output_changed initializeOnly SFVec3f initial_output ] "absent"
    DEF M P { to 100 0 0 } DEF D PositionDamper { initial_output 100 0 0 }
    DEF I PositionInterpolator { key 0 keyValue 2 2 2 } ROUTE I.value_changed TO M.size)",
              "0 I.set_fraction 0");
  CHECK(play.to(0)["M/T.scale"] == Numbers{2, 2, 2});
  CHECK(play["M.to"] == Numbers{1, 0, 0});
  CHECK(play["D.output_changed"] == Numbers{1, 0, 0});
}

TEST_CASE("Inlines that double through IS are refused before they are expanded") {
  ScratchFolder folder;
  folder.write("i0", "#X3D V4.0 utf8\nGroup { }");
  for (int i = 1; i <= 40; ++i) {
    folder.write(
        numbered("i#", i),
        "#X3D V4.0 utf8\n" +
            numbered(R"(PROTO L [ field MFString u [ ] ] { Inline { url IS u } } L { u "i@" } L { u "i@" })",
                     i));
  }
  CHECK(has(command({"run", folder / "i40"}).err, "--max-nodes"));
  CHECK(World(load(folder / "i3")).roots().size() == 2);
}

TEST_CASE("ROUTEs that IS multiplies count toward the limit") {
  std::string scene = "#X3D V4.0 utf8\nPROTO P [ inputOnly SFBool in ] { " +
                      repeated("PointLight { on IS in } ", 100) + "} DEF A P { }";
  for (int i = 0; i < 100; ++i) scene += numbered(" DEF L# PointLight { } ROUTE L#.on TO A.in", i);
  CHECK(loadText(scene, "scene", {.maxNodes = 40000}).warnings().empty());
  CHECK_THROWS_AS(loadText(scene, "scene", {.maxNodes = 39000}), LoadError);
}

TEST_CASE("a shader's field without an accessType takes events") {
  CHECK(Player("<X3D><Scene><ComposedShader DEF='S'><field name='k' type='SFFloat' "
               "value='1'/></ComposedShader></Scene></X3D>",
               "0 S.k 2")
            .to(0)["S.k"] == Numbers{2});
}

TEST_CASE("each of a thousand fields has the last value given, or else its default") {
  std::string interface;
  std::string script;
  std::string given;
  for (int i = 1; i <= 1000; ++i) {
    interface += numbered(" inputOutput SFInt32 a# # inputOutput MFNode n# DEF Own# Group { }", i);
    script += numbered(" inputOutput SFInt32 b# IS a#", 1001 - i);
    if (i % 2 == 0) given.insert(0, numbered(" a# 0 n# [ DEF Given# Group { } USE Given# ] a# -#", i));
  }
  Player play(
      "PROTO Wide [" + interface + " ] { DEF S Script {" + script + " } } DEF W Wide {" + given + " }",
      "1 W/S.b7 70");
  for (const int i : {1, 2, 499, 500, 999, 1000}) {
    CHECK(play.text(numbered("W/S.b#", i)) == numbered(i % 2 == 0 ? "-#" : "#", i));
    CHECK(play.text(numbered("W.n#", i)) ==
          numbered(i % 2 == 0 ? "[USE Given# USE Given#]" : "[USE W/Own#]", i));
  }
  CHECK(play.to(1).text("W.a7") == "70");
}

}  // namespace
}  // namespace x3flow::test
