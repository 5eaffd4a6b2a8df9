#include "exporters/x3d/x3d.hpp"

#include "exporters/x3d/stand_ins.hpp"
#include "nodes/standard.hpp"
#include "parsers/library.hpp"
#include "tests/support/support.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow::test {
namespace {

namespace fs = std::filesystem;

/// A scene in a folder of its own, with its exports in `out/` there.
class Exporter {
 public:
  explicit Exporter(std::string_view scene = "") {
    fs::create_directory(folder / "out");
    const bool hasHeader = scene.starts_with('#') || scene.starts_with('<') || scene.starts_with('{');
    source = folder.write("scene", (hasHeader ? "" : "#X3D V4.0 utf8\n") + std::string(scene));
  }

  /// The text of the export, whose name tells its encoding.
  std::string to(const std::string& name, std::optional<double> at = {}) {
    path = folder / ("out/" + name);
    Exported exported = exportOf(source, at, events);
    warnings.clear();
    for (const Diagnostic& it : exported.leftOut)
      warnings += fmt::format("{}:{}: {}\n", it.location.line, it.location.column, it.message);
    folder.write("out/" + name, exported.bytes);
    return std::move(exported.bytes);
  }

  /// Each export plays as the scene does, and is its own export.
  void checkRoundTrips() {
    for (const char* name : {"a.x3d", "a.x3dv"}) {
      CAPTURE(name);
      const std::string text = to(name);
      Playback original = playbackOf(source, events);
      Playback copy = playbackOf(path, events);
      const DiffResult result = diff(original, copy, {.until = 4});
      CHECK_MESSAGE((!result.divergence && result.unmatched.empty()), toString(result, "scene", name));
      CHECK(exportOf(path, {}, "").bytes == text);
    }
  }

  /// The export at that time, run through its first frame. `later` are events for the export.
  Player at(double time, const char* name = "a.x3d", std::string_view later = "") {
    to(name, time);
    const Scene scene = load(path);
    CHECK(warningsOf(scene).empty());
    Player play(scene, later);
    play.to(0);
    return play;
  }

  ScratchFolder folder;
  std::string source, events, path, warnings;

 private:
  static Playback playbackOf(const std::string& file, std::string_view lines) {
    Playback playback(load(file), 8);
    playback.timeline = Timeline::readText(lines, playback.world, 8);
    return playback;
  }
  [[nodiscard]] Exported exportOf(const std::string& file, std::optional<double> time,
                                  std::string_view lines) const {
    Playback playback = playbackOf(file, lines);
    using enum X3dOptions::Encoding;
    return toX3d(playback,
                 {.encoding = path.ends_with(".x3d") ? xml : classic, .destination = path, .at = time});
  }
};

/// Ball.translation goes from 0 0 0 to 8 0 0 in each cycle of two seconds.
const std::string mover = R"(DEF Clock TimeSensor { loop TRUE cycleInterval 2 }
  DEF Path PositionInterpolator { key [0 1] keyValue [0 0 0, 8 0 0] } DEF Ball Transform { }
  ROUTE Clock.fraction_changed TO Path.set_fraction ROUTE Path.value_changed TO Ball.translation
)";

TEST_CASE("each example and small case plays the same as its exports, which are fixed points") {
  const std::set<std::string> extensions{".x3d", ".x3dv", ".x3dj", ".wrl", ".wrz", ".mm", ".bvh", ".nanim2"};
  int count = 0;
  for (const char* folder : {"/scenes", "/tests/small-cases"}) {
    for (fs::path file : fs::recursive_directory_iterator(std::string(X3FLOW_SOURCE) + folder)) {
      if (!extensions.contains(file.extension().string()) || file.stem() == "syntax_error_stops_the_load")
        continue;
      CAPTURE(file);
      Exporter scene;
      scene.source = file.string();
      if (fs::exists(file.replace_extension(".events"))) scene.events = readFile(file);
      scene.checkRoundTrips();
      ++count;
    }
  }
  CHECK(count > 40);
}

TEST_CASE("VRML97 becomes X3D, with that version's names and the old defaults") {
  Exporter scene(R"(#VRML V2.0 utf8
    # Mind the -- gap
    DEF S Switch { choice Collision { collide FALSE proxy DEF G Group { } children USE G } }
    NavigationInfo { } DEF T TimeSensor { cycleInterval 0.100 } DEF F ScalarDamper { }
    ROUTE T.fraction_changed TO F.set_destination)");
  CHECK(scene.to("a.x3d") == R"(<?xml version="1.0" encoding="UTF-8"?>
<X3D profile='Immersive' version='3.3'>
  <head>
    <component name='Followers' level='1'/>
  </head>
  <Scene>
    <!-- Mind the - - gap -->
    <Switch DEF='S'>
      <Collision enabled='false'>
        <Group DEF='G' containerField='proxy'/>
        <Group USE='G'/>
      </Collision>
    </Switch>
    <NavigationInfo type='"WALK" "ANY"'/>
    <TimeSensor DEF='T' cycleInterval='0.1'/>
    <ScalarDamper DEF='F'/>
    <ROUTE fromNode='T' fromField='fraction_changed' toNode='F' toField='set_destination'/>
  </Scene>
</X3D>
)");
  CHECK(scene.warnings.empty());
}

TEST_CASE("the heading, comments, PROTOs and a Script's source go from XML to Classic") {
  Exporter scene(R"(<X3D profile='Interchange' version='3.3'><head><component name='Shaders' level='1'/>
    <unit category='length' name='cm' conversionFactor='0.01'/><meta name='title' content='a "b"'/></head><Scene>
    <ProtoDeclare name='P'><ProtoInterface><field name='n' type='SFInt32' accessType='initializeOnly' value='2' appinfo='how many'/></ProtoInterface>
    <ProtoBody><Script><field name='m' type='SFInt32' accessType='initializeOnly'/><IS><connect nodeField='m' protoField='n'/></IS>
    <![CDATA[ecmascript: say("\]]><![CDATA[n")]]></Script></ProtoBody></ProtoDeclare>
    <!-- Watch --><LoadSensor><Inline containerField='watchList'/><MetadataFloat value='1.50'/></LoadSensor>
    <HAnimJoint DEF='J' center='100 0 0'/><EXPORT localDEF='J' AS='Hip'/></Scene></X3D>)");
  CHECK(scene.to("a.x3dv") == R"x(#X3D V3.3 utf8
PROFILE Immersive
COMPONENT H-Anim:1
COMPONENT Shaders:1
UNIT length cm 0.01
META "title" "a \"b\""

PROTO P [
  initializeOnly SFInt32 n 2
] {
  # n appinfo: how many
  Script {
    url [ "ecmascript: say(\"\\n\")" ]
    initializeOnly SFInt32 m IS n
  }
}
# Watch
LoadSensor {
  watchList [
    Inline { }
  ]
  metadata MetadataFloat {
    value [ 1.5 ]
  }
}
DEF J HAnimJoint {
  center 100 0 0
}
EXPORT J AS Hip
)x");
  scene.checkRoundTrips();
}

TEST_CASE("strings, images and numbers come back exactly") {
  Exporter scene(
      "DEF W WorldInfo { title \"<a> & 'b' \\\"c\\\" \\\\ \t\n]]> é\" info [\"\" \"x\r\r\ny\" \"'\"] }"
      "DEF P PixelTexture { image 1 1 4 0xFF0000FF } DEF S Script { url \"ecmascript: a[b[0]]>1\""
      " initializeOnly MFFloat f [0.1 1e-40 3.4028235e38] initializeOnly SFDouble d 0.30000000000000004 }");
  Player original(load(scene.source));
  for (const char* name : {"a.x3d", "a.x3dv"}) {
    CHECK(has(scene.to(name), "0.1 1e-40 3.4028235e+38"));
    CHECK(has(scene.to(name), "1 1 4 0xFF0000FF"));
    Player copy(load(scene.path));
    for (const char* field : {"W.title", "W.info", "P.image", "S.url", "S.f", "S.d"})
      CHECK(copy.text(field) == original.text(field));
  }
}

TEST_CASE("illegal and reused names are replaced, and x3flow still knows the old ones") {
  Exporter scene(R"(<X3D><Scene><ProtoDeclare name='3D'><ProtoInterface>
    <field name='a.b' type='SFVec3f' accessType='inputOutput'/></ProtoInterface><ProtoBody><Transform DEF='Tür'>
    <IS><connect nodeField='scale' protoField='a.b'/></IS></Transform></ProtoBody></ProtoDeclare>
    <ProtoInstance name='3D' DEF='my box'/><Transform DEF='A'/><Transform DEF='TO'/>
    <ROUTE fromNode='TO' fromField='scale' toNode='A' toField='scale'/><Transform DEF='A'/>
    <ROUTE fromNode='TO' fromField='scale' toNode='my box' toField='a.b'/></Scene></X3D>)");
  scene.events = "1 TO.scale 2 2 2";
  const std::string classic = scene.to("a.x3dv");
  for (const char* part :
       {"DEF my_box _3D {", "ROUTE _TO.scale TO A_2.scale", "ROUTE _TO.scale TO my_box.a_b", "DEF Tür"})
    CHECK_MESSAGE(has(classic, part), part);
  Player play(load(scene.path), scene.events);
  CHECK(play.to(1)["my box/Tür.scale"] == Numbers{2, 2, 2});
  CHECK(play["A_2.scale"] == Numbers{2, 2, 2});
  CHECK(play["A.scale"] == Numbers{1, 1, 1});
  CHECK(has(scene.to("a.x3d"), "<Transform DEF='Tür'>"));
  scene.checkRoundTrips();
}

TEST_CASE("relative URLs start from the export, also where IS carries them") {
  Exporter scene(R"(EXTERNPROTO Far [] "my lib.x3dv#Far" Far { }
    PROTO Picture [ inputOutput MFString file "a.png" inputOutput MFString caption "a.png" ] {
      Shape { appearance Appearance { texture ImageTexture { url IS file } } geometry Text { string IS caption } } }
    DEF Pic Picture { file ["out/b.png" "/c.png" "https://example.org/d.png"] } Anchor { url "#View" } Background { topUrl "sky\top.png" }
    DEF I Inline { url "my%20lib.x3dv" } IMPORT I.Ball AS Their DEF Mine Transform { }
    ROUTE Their.translation TO Mine.translation)");
  scene.folder.write("my lib.x3dv", "#X3D V4.0 utf8\nPROTO Far [] { ClipPlane { } }" + mover + "EXPORT Ball");
  const std::string text = scene.to("a.x3dv");
  for (const char* part : {R"("../my%20lib.x3dv#Far")", R"(file [ "../a.png" ])", R"(caption [ "a.png" ])",
                           R"([ "b.png" "/c.png" "https://example.org/d.png" ])", R"([ "#View" ])",
                           R"("../sky/top.png")", "IMPORT I.Ball AS Their", "COMPONENT Rendering:5"})
    CHECK_MESSAGE(has(text, part), part);
  CHECK(Player(load(scene.path)).to(0.5)["Mine.translation"] == Numbers{2, 0, 0});
  scene.checkRoundTrips();
  // Copied as it is, the same text names other files.
  fs::create_directory(scene.folder / "other");
  const std::string moved = scene.folder.write("other/b.x3dv", readFile(scene.path));
  CHECK(has(command({"diff", scene.source, moved, "--watch", "Pic.file"}).out, "Pic.file differs"));
}

TEST_CASE("a PROTO that runs natively keeps its own names for its fields") {
  Exporter scene(R"(#VRML V2.0 utf8
    EXTERNPROTO Humanoid [ exposedField SFString name exposedField MFNode humanoidBody ] []
    EXTERNPROTO PositionDamper [ eventIn SFVec3f set_input eventOut SFVec3f output_changed ] []
    Humanoid { humanoidBody DEF J Joint { } } DEF D PositionDamper { tau 0 }
    ROUTE D.output_changed TO J.translation)");
  scene.events = "1 D.set_input 1 2 3";
  const std::string text = scene.to("a.x3dv");
  for (const char* part : {"humanoidBody [", "DEF J HAnimJoint", "inputOutput SFFloat tau"})
    CHECK_MESSAGE(has(text, part), part);
  scene.checkRoundTrips();
}

TEST_CASE("a field whose input and output each have an IS keeps their two names") {
  Exporter scene(R"(PROTO P [ inputOnly SFVec3f in outputOnly SFVec3f out ] {
    Transform { set_scale IS in scale_changed IS out } } DEF I P { })");
  scene.events = "1 I.in 1 2 3";
  CHECK(has(scene.to("a.x3dv"), "set_scale IS in\n    scale_changed IS out"));
  scene.checkRoundTrips();
}

TEST_CASE("a PROTO comes after the nodes that its defaults USE") {
  Exporter scene(R"(Shape { appearance Appearance { material DEF M Material { } }
      PROTO P [ inputOutput SFNode look Appearance { material USE M } ] { Shape { appearance IS look } } } DEF I P { })");
  scene.checkRoundTrips();
  scene.to("a.x3d");
  CHECK(scene.warnings.empty());
  World world(load(scene.path));
  CHECK(world.children(world.get(world.field<NodeId>("I.look"))) == std::vector{world.node("M")});
}

TEST_CASE("what cannot be kept is named, with its place") {
  Exporter scene("Bogus { }\nGroup { kids DEF Lost Transform { } }\nWorldInfo { title \"\x01\" }\n" + mover +
                 "ROUTE Path.value_changed TO Lost.scale");
  CHECK(has(scene.to("a.x3d"), "<Transform DEF='Lost'/>"));
  CHECK(scene.warnings ==
        "2:1: what the load skipped here, and in 1 more place, is left out\n"
        "4:1: the character U+0001 is left out: XML cannot hold it, though .x3dv can\n");
  scene.checkRoundTrips();
}

TEST_CASE("files of the other systems are taken into the export") {
  Exporter scene(
      R"(DEF Bird Inline { url "flying.mm" } DEF Man Inline { url "wave.bvh" } DEF Toy Inline { url "ball.x3dv" })");
  const std::array files{"flying.mm", "wave.bvh", "ball.x3dv", "hop.nanim2"};
  for (const std::string file : files) scene.folder.write(file, readFile(X3FLOW_SOURCE "/scenes/" + file));
  scene.checkRoundTrips();
  for (const char* file : files) fs::remove(scene.folder / file);
  const Scene alone = load(scene.path);
  CHECK(warningsOf(alone).empty());
  CHECK(Player(alone).to(0.375)["Toy/Ball.translation"] == Numbers{0, 1.75, 0});
}

TEST_CASE("the URLs within a file that was taken in follow it to another folder") {
  Exporter scene(R"(DEF I Inline { url "data:,%23X3D V4.0%0ADEF A Anchor { url %22b.html%22 }" })");
  scene.to("a.x3d");
  CHECK(Player(load(scene.path)).text("I/A.url") == R"(["../b.html"])");
}

TEST_CASE("each of x3flow's own nodes has a stand-in with its interface") {
  Library library({});
  const Document& standIns =
      library.readFirst(Text(x3d::standInText, "", x3d::standInText.size()), "stand-ins");
  CHECK(library.sources().warnings().empty());
  for (const auto& type : standardNodes().types()) {
    CAPTURE(type->name);
    REQUIRE(x3d::isOwnNode(*type) == standIns.offered.contains(type->name));
    if (!x3d::isOwnNode(*type)) continue;
    const Prototype& standIn = *standIns.offered.at(type->name);
    CHECK(standIn.type->fields.size() == type->fields.size());
    for (const FieldInfo& field : standIn.type->fields)
      CHECK(type->fields[type->indexOf(field.name)].access == field.access);
    for (const FieldValue& it : standIn.defaults)
      CHECK(type->fields[type->indexOf(standIn.type->fields[it.field].name)].initial == it.value);
  }
}

TEST_CASE("at a time, a loop goes on from its phase, or stays paused or stopped") {
  Exporter scene(mover);
  CHECK(scene.at(2.5)["Ball.translation"] == Numbers{2, 0, 0});
  CHECK(scene.at(2.5).to(1)["Ball.translation"] == Numbers{6, 0, 0});
  CHECK(scene.at(2)["Ball.translation"] == Numbers{8, 0, 0});
  for (const char* event : {"0.5 Clock.pauseTime now", "0.5 Clock.stopTime now", "0.5 Clock.enabled FALSE"}) {
    scene.events = event;
    CHECK(scene.at(1).to(1)["Ball.translation"] == Numbers{2, 0, 0});
    CHECK(scene.warnings.empty());
  }
}

TEST_CASE("at a time, a timer that does not loop goes on to its end, and can be started again") {
  Exporter scene(mover);
  scene.events = "0 Clock.loop FALSE";
  Player play = scene.at(0.5, "a.x3dv", "4 Clock.startTime now");
  CHECK(scene.warnings.empty());
  CHECK(play["Ball.translation"] == Numbers{2, 0, 0});
  CHECK(play.to(1)["Ball.translation"] == Numbers{6, 0, 0});
  CHECK(play.to(3)["Ball.translation"] == Numbers{8, 0, 0});
  CHECK(play.text("Clock.isActive") == "FALSE");
  CHECK(play.to(5)["Ball.translation"] == Numbers{4, 0, 0});
  CHECK(play.to(7)["Ball.translation"] == Numbers{8, 0, 0});
}

TEST_CASE("at a time, timers that share a field through IS each keep their own state") {
  Exporter scene(R"(PROTO Clocks [ inputOutput SFTime start 0 inputOutput SFBool repeats FALSE ] {
      DEF Short TimeSensor { cycleInterval 0.5 startTime IS start loop IS repeats }
      DEF Middle TimeSensor { cycleInterval 4 startTime IS start loop IS repeats }
      DEF Long TimeSensor { cycleInterval 8 startTime IS start loop IS repeats } }
    DEF A Clocks { } DEF B Clocks { repeats TRUE })");
  scene.events = "0 A.start now";
  for (const char* name : {"a.x3d", "a.x3dv"}) {
    Player play = scene.at(1, name, "8 A.start now");
    CHECK(play.text("A/Short.isActive") == "FALSE");
    for (const std::string owner : {"A", "B"}) {
      CHECK(play.to(1)[owner + "/Middle.fraction_changed"] == Numbers{0.5});
      CHECK(play[owner + "/Long.fraction_changed"] == Numbers{0.25});
    }
    CHECK(play.to(4).text("A/Middle.isActive") + play.text("B/Middle.isActive") == "FALSETRUE");
    CHECK(play.to(10)["A/Long.fraction_changed"] == Numbers{0.25});
  }
}

TEST_CASE("at a time, a sequencer does not flip a toggle again at the load") {
  const std::string flasher = R"(DEF Clock TimeSensor { loop TRUE cycleInterval 2 }
    DEF Steps BooleanSequencer { key [0 0.5] keyValue [TRUE FALSE] } DEF Lamp BooleanToggle { } DEF Not BooleanFilter { }
    ROUTE Clock.fraction_changed TO Steps.set_fraction ROUTE Steps.value_changed TO Lamp.set_boolean
    ROUTE Steps.value_changed TO Not.set_boolean )";
  Exporter scene("PROTO Flasher [] {" + flasher + "} DEF F Flasher { }" + flasher);
  for (const std::string owner : {"", "F/"}) {
    Player play = scene.at(0.5);
    CHECK(play.text(owner + "Lamp.toggle") == "TRUE");
    CHECK(play.to(1).text(owner + "Not.inputNegate") == "TRUE");
    CHECK(play.text(owner + "Lamp.toggle") == "TRUE");
    CHECK(play.to(2).text(owner + "Lamp.toggle") == "FALSE");
  }
}

TEST_CASE("at a time, a sensor that the viewer is in starts nothing until it is entered again") {
  Exporter scene(mover + R"(DEF Room ProximitySensor { size 50 50 50 } ROUTE Room.enterTime TO Clock.startTime
    DEF Sign Group { } ROUTE Room.isActive TO Sign.visible DEF Music AudioClip { } ROUTE Room.enterTime TO Music.startTime)");
  scene.events = "0 Clock.loop FALSE";
  Player play = scene.at(3, "a.x3dv", "1 viewer 99 0 0\n2 viewer 0 0 0");
  CHECK(play["Ball.translation"] == Numbers{8, 0, 0});
  CHECK(play.to(1.5)["Ball.translation"] == Numbers{8, 0, 0});
  CHECK(play.to(3)["Ball.translation"] == Numbers{4, 0, 0});
  for (const char* kept : {"ROUTE Room.isActive TO Sign.visible", "ROUTE Room.enterTime TO Music.startTime"})
    CHECK_MESSAGE(has(readFile(scene.path), kept), kept);
}

TEST_CASE("at a time, a choice that a sequencer will undo is named") {
  Exporter scene(
      R"(DEF Clock TimeSensor { loop TRUE } DEF Steps IntegerSequencer { key 0 keyValue 1 } DEF S Switch { }
ROUTE Steps.value_changed TO S.whichChoice ROUTE Clock.fraction_changed TO Steps.set_fraction)");
  scene.to("a.x3d", 0.5);
  CHECK(scene.warnings.empty());
  scene.events = "0.25 S.whichChoice 2";
  scene.to("a.x3d", 0.5);
  CHECK(has(scene.warnings, "the value of S.whichChoice is left out: Steps sends its own again"));
}

TEST_CASE("at a time, a start that --origin puts later is named") {
  const Exporter scene("DEF Late TimeSensor { startTime 105 }");
  const auto errorsAt = [&](const char* time) {
    return command({"export", scene.source, "--origin", "100", "--at", time, "-o", scene.folder / "a.x3d"})
        .err;
  };
  CHECK(has(errorsAt("2"), "Late stands still"));
  CHECK(errorsAt("8").empty());
}

TEST_CASE("a file that an Inline has yet to load is not overwritten") {
  Exporter scene(R"(Inline { load FALSE url "out/a.x3dv" })");
  scene.folder.write("out/a.x3dv", "#X3D V4.0 utf8\nGroup { }");
  CHECK_THROWS_WITH(scene.to("a.x3dv"), doctest::Contains("would overwrite"));
}

TEST_CASE("at a time, a damper goes on to its destination, in the file's units") {
  Exporter scene(
      R"(UNIT length cm 0.01 DEF Goal Transform { } DEF D PositionDamper { tau 1 order 1 } DEF Door Transform { }
    ROUTE Goal.translation TO D.set_destination ROUTE D.value_changed TO Door.translation)");
  for (const char* event : {"0 Goal.translation 1 0 0", "0 D.set_destination 1 0 0"}) {
    scene.events = event;
    CHECK(has(scene.to("a.x3dv", 1), "initialDestination 100 0 0"));
    CHECK(scene.at(1)["Door.translation"] == Numbers{1 - std::exp(-1), 0, 0});
    CHECK(scene.at(1).to(1)["Door.translation"] == Numbers{1 - std::exp(-2), 0, 0});
  }
}

TEST_CASE("at a time, each instance and Inline keeps what has changed within it") {
  const std::string proto =
      "PROTO Mover [ inputOutput SFVec3f size 1 1 1 ] { Transform { scale IS size }" + mover + "}\n";
  Exporter scene(proto + R"(EXTERNPROTO Far [] "far.x3dv#Pair" DEF A Mover { } DEF B Mover { } DEF F Far { }
    DEF I Inline { url "far.x3dv" } DEF Late Inline { load FALSE url "far.x3dv" })");
  scene.folder.write("far.x3dv", "#X3D V4.0 utf8\n" + proto + "PROTO Pair [] { DEF M Mover { } }" + mover);
  scene.events =
      "0.25 A/Clock.enabled FALSE\n0.25 B.size 2 2 2\n0.25 Late.load TRUE\n0.25 I/Ball.scale 3 3 3";
  for (const char* name : {"a.x3d", "a.x3dv"}) {
    Player play = scene.at(0.5, name);
    CHECK(scene.warnings.empty());
    CHECK(play["B.size"] == Numbers{2, 2, 2});
    CHECK(play["I/Ball.scale"] == Numbers{3, 3, 3});
    CHECK(play.to(0.5)["A/Ball.translation"] == Numbers{1, 0, 0});
    for (const std::string owner : {"B", "F/M", "I", "Late"})
      CHECK(play[owner + "/Ball.translation"] == Numbers{4, 0, 0});
  }
}

TEST_CASE("at a time, nodes stay where they were moved, and bound as they were") {
  Exporter scene(
      R"(DEF To Group { } PROTO P [] { Group { } } DEF From Group { children [DEF A P { } DEF B Group { }] }
    Viewpoint { } DEF Side Viewpoint { })");
  scene.events = "0.5 To.addChildren USE A\n0.5 From.children []\n0.5 Side.set_bind TRUE";
  Player play = scene.at(1);
  CHECK(play.text("To.children") + play.text("From.children") + play.text("B.children") == "[USE A][][]");
  CHECK(play.text("Side.isBound") == "TRUE");
  scene.events = "0 To.addChildren USE A";
  CHECK(scene.to("a.x3dv", 1).find("set_bind") == std::string::npos);
}

TEST_CASE("at a time, figures and frame animations hold their pose") {
  Exporter figure;
  figure.source = figure.folder.write("a.mm", "translate-animate x,4,10\ndrawBox 0,0,0,1,1,1\n");
  CHECK(figure.at(1.5).to(1)["Move1.translation"] == Numbers{25, 0, 0});
  CHECK(has(figure.warnings, "Clock stands still"));
  Exporter frames(
      "DEF F FrameAnimation { children [Group {} Group {} Group {}] behaviours AnimationBehaviour { period 1 "
      "} }");
  CHECK(frames.at(1.5).to(1)["F.frame_changed"] == Numbers{2});
  CHECK(has(frames.warnings, "F stands still"));
}

TEST_CASE("at a time, a motion goes on from its frame, or stays at its end") {
  Exporter scene;
  scene.source = X3FLOW_SOURCE "/scenes/wave.bvh";
  CHECK(scene.at(0.25).to(0.25)["Motion.frameIndex"] == Numbers{2});
  CHECK(scene.at(0.75)["Motion.frameIndex"] == Numbers{3});
  scene.events = "0 Motion.loop FALSE";
  CHECK(scene.at(2).to(0.25)["Motion.frameIndex"] == Numbers{3});
}

TEST_CASE("the command writes X3D by the output's name, and refuses to overwrite the scene") {
  ScratchFolder folder;
  const std::string door = X3FLOW_SOURCE "/scenes/door";
  const Outcome outcome = command(
      {"export", door + ".x3dv", "--events", door + ".events", "--at", "1.5", "-o", folder / "a.X3D"});
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  CHECK(has(readFile(folder / "a.X3D"), "<Transform DEF='Door' translation='1.26424"));
  CHECK(command({"export", folder / "a.X3D", "-o", folder / "a.X3D"}).status == 2);
  CHECK(command({"export", door + ".x3dv", "-o", folder / "missing/a.x3dv"}).status == 2);
  CHECK(folder.fileCount() == 1);
}

}  // namespace
}  // namespace x3flow::test
