// What each encoding accepts, and what it says about the rest.
#include "tests/support/random_graph.hpp"
#include "tests/support/support.hpp"

#include <fmt/core.h>

namespace x3flow::test {
namespace {

std::string xml(std::string_view scene) {
  return fmt::format("<X3D version='3.3'><Scene>\n{}</Scene></X3D>", scene);
}
std::string json(std::string_view children) {
  return fmt::format("{{\"X3D\":{{\"Scene\":{{\"-children\":[\n{}]}}}}}}", children);
}

std::string utf16(std::string_view latin1, bool bigEndian) {
  std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : latin1) bytes += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST_CASE("one random scene gives one trace in every encoding, and inside a PROTO") {
  CHECK(forAllSeeds([](std::uint32_t seed) {
    using enum RandomGraph::Spelling;
    const RandomGraph graph(seed);
    const auto expected = graph.run(classic);
    return graph.run(xml) == expected && graph.run(json) == expected && graph.run(inProto) == expected;
  }));
}

TEST_CASE("every field type is read, routed and written back") {
  for (std::size_t i = 0; i < fieldTypeCount; ++i) {
    const auto type = FieldType(i);
    std::string element = repeated("2 ", widthOf(type) - 1) + "3";
    if (scalarOf(type) == Scalar::Bool) element = "TRUE";
    if (scalarOf(type) == Scalar::String) element = R"("a \"b\" \\")";
    if (scalarOf(type) == Scalar::Node) element = "USE A";
    if (singleOf(type) == FieldType::SFImage) element = "2 1 1 255 7";
    const std::string value =
        isMultiple(type) ? fmt::format("[{0}{1}{0}]", element, widthOf(type) > 1 ? ", " : " ") : element;
    Player play(
        fmt::format("DEF A Script {{ outputOnly {0} out }} DEF B Script {{ inputOutput {0} in {1} "
                    "inputOutput {0} routed {1} }}"
                    "DEF C Script {{ inputOnly {0} in }} ROUTE A.out TO B.routed ROUTE B.routed TO C.in",
                    nameOf(type), value),
        "1 A.out " + value);
    CHECK(play.text("B.in") == value);
    CHECK(play.sends("B.routed", 1) == "1=" + value);
  }
}

TEST_CASE("Classic takes what public scenes write") {
  const Scene scene = sceneOf(
      "#X3D V3.1 utf8 by some tool\rCOMPONENT H-Anim : 1 META \"a\" \"b\" # caf\xE9\r"
      R"(DEF A-1 Transform { scale 9 9 9 scale +1.,.5 1e1
      children [ DEF I WorldInfo { info "one" title "a\b # \"c\"" } ROUTE A-1 . scale TO B.set_scale ]
      ROUTE B.scale_changed TO A-1.center }
    DEF B Transform { } DEF S Switch { whichChoice 010 } DEF P PixelTexture { image 1 1 3 0xFF0000 repeatS false }
    DEF O OrthoViewpoint { fieldOfView -1 -2 1 2 })");
  CHECK(warningsOf(scene).empty());
  Player play(scene, "1 A-1.scale 1 2 3");
  CHECK(play["A-1.scale"] == Numbers{1, 0.5, 10});
  CHECK(play.world.get(play.world.field<std::string>("I.title")) == R"(a\b # "c")");
  CHECK(play.text("S.whichChoice") + play.text("P.image") + play.text("P.repeatS") ==
        "101 1 3 16711680FALSE");
  CHECK(play["O.fieldOfView"] == Numbers{-1, -2, 1, 2});
  CHECK(play.to(1)["A-1.center"] == Numbers{1, 2, 3});
}

TEST_CASE("a syntax error says where it is and what was expected") {
  CHECK(errorOf("Transform {\n  scale 1 2 }") == "3:13: expected a value of type SFVec3f, found '}'");
  CHECK(errorOf("Group { children [") == "2:19: expected a node, found the end");
  CHECK(errorOf("WorldInfo { title \"oops }") == "2:19: this string has no closing quote");
  CHECK(errorOf("ROUTE A.b C.d") == "2:11: expected TO, found 'C.d'");
  CHECK(has(errorOf(xml("<Group>\n</Transform>")), "3:3: the XML is not well formed"));
  CHECK(has(errorOf(json("{\"Group\": {\"@DEF\" \"A\"}}")), "2:19: the JSON is not well formed"));
  CHECK(has(errorOf(json("{\"Group\": {\"@DEF\": \"A\n\"}}")), "2:20: the JSON is not well formed"));
  CHECK(has(errorOf(json("{\"Group\": {\"@DEF\": \"\xE9\"}}")),
            "2:20: the JSON is not well formed: The input is not valid UTF-8"));
  CHECK(has(errorOf("#VRML V1.0 ascii\nSeparator { }"), "VRML 1.0"));
  CHECK(has(errorOf("<html></html>"), "is no scene"));
}

TEST_CASE("lesser faults are located warnings, with the nearest valid name") {
  const auto warning = [](std::string_view text) { return warningsOf(sceneOf(text)); };
  CHECK(warning("Transfrom { a [ 1 \"}\" ] b Group { } }") ==
        "2:1: there is no node type 'Transfrom', so this node is skipped; did you mean Transform?");
  CHECK(warning("Transform { rotaton 0 1 0 1 scale 1 1 1 }") ==
        "2:13: Transform has no field 'rotaton'; did you mean rotation?");
  CHECK(warning("Group { children USE Later } DEF Later Group { }") ==
        "2:18: USE Later is skipped: so far no node is named 'Later'");
  CHECK(warning("Coordinate { point [ 1 2 3 4 ] }") ==
        "2:22: the last element of this MFVec3f is incomplete");
  CHECK(warning("DEF Clock TimeSensor { } DEF Path PositionInterpolator { }\nROUTE Clock.time TO "
                "Path.set_fraction") ==
        "3:1: ROUTE from Clock.time (SFTime) to Path.set_fraction (SFFloat): types differ; did you mean "
        "Clock.fraction_changed?");
  CHECK(has(warning("DEF B Box { } DEF T Transform { } ROUTE T.scale TO B.size"),
            "B.size is initializeOnly, so it takes no events"));
  CHECK(warning(xml("<Transform\n  scale='1 2'/>")) == "3:3: scale: SFVec3f takes 3 numbers, not 2");
  CHECK(warning(json("{\"Transform\": {\n  \"@scael\": [1, 2, 3]}}")) ==
        "3:3: Transform has no field 'scael'; did you mean scale?");
}

TEST_CASE("a number that is not finite is refused, and its field keeps the default") {
  for (const char* number : {"nan", "inf", "1e39"}) {
    const Scene scene = sceneOf(fmt::format("DEF T Transform {{ scale 2 {} 2 }}", number));
    CHECK(warningsOf(scene) == fmt::format("2:27: '{}' is not a finite number", number));
    CHECK(Player(scene)["T.scale"] == Numbers{1, 1, 1});
  }
  CHECK(has(warningsOf(sceneOf("Switch { whichChoice 99999999999 }")), "does not fit in 32 bits"));
  CHECK(has(warningsOf(sceneOf("PixelTexture { image 99999 99999 4 0 }")), "the number of pixels"));
}

TEST_CASE(
    "XML puts nodes where their type or containerField says, and takes strings with or without quotes") {
  const Scene scene = sceneOf("<?xml version='1.0'?><!DOCTYPE X3D PUBLIC 'x' 'x3d-3.3.dtd'>" + xml(R"(
    <Shape DEF='S'><Text DEF='T' string='"a &amp; b" "c"' solid='TRUE'><FontStyle DEF='F' style='BOLD' family='SANS'/></Text>
      <MetadataSet DEF='M'><MetadataFloat DEF='V'/></MetadataSet></Shape>
    <Collision DEF='C' style='color: red'><Shape USE='S' containerField='proxy'/></Collision>)"));
  CHECK(warningsOf(scene).empty());
  Player play(scene);
  CHECK(play.text("S.geometry") + play.text("S.metadata") + play.text("M.value") + play.text("C.proxy") ==
        "USE TUSE M[USE V]USE S");
  CHECK(play.text("T.string") + play.text("F.family") + play.text("F.style") ==
        R"(["a & b" "c"]["SANS"]"BOLD")");
}

TEST_CASE("JSON has values, node fields, comments and PROTOs") {
  Player play(json(R"({"#comment": "x"},
    {"ProtoDeclare": {"@name": "P", "ProtoInterface": {"field": [{"@name": "size", "@type": "SFVec3f", "@accessType": "inputOutput"}]},
      "ProtoBody": {"-children": [{"Transform": {"@DEF": "T", "IS": {"connect": [{"@nodeField": "scale", "@protoField": "size"}]}}}]}}},
    {"ProtoInstance": {"fieldValue": [{"@name": "size", "@value": [1, 2, 3]}], "@name": "P", "@DEF": "I"}},
    {"Shape": {"@DEF": "S", "-geometry": {"Text": {"@DEF": "X", "@string": ["a \"b\"", "\u00e9"], "@solid": true}}}})"));
  CHECK(play["I/T.scale"] == Numbers{1, 2, 3});
  CHECK(play.text("S.geometry") + play.text("X.string") + play.text("X.solid") ==
        R"(USE X["a \"b\"" "é"]TRUE)");
}

TEST_CASE("a file as people save it gives the same scene and the same places") {
  const std::string classic = "#VRML V2.0 utf8\r\nDEF T\xFCr Transform { scale 1 2 3 }\r\nBogus { }";
  const std::string markup =
      "<?xml version='1.0' encoding='ISO-8859-1'?><X3D><Scene>\r\n<Transform DEF='T\xFCr' scale='1 "
      "2\r\n3'/><Bogus/></Scene></X3D>";
  ScratchFolder folder;
  for (const std::string& bytes :
       {classic, utf16(classic, false), utf16(classic, true), markup, utf16(markup, false), gzipped(markup),
        std::string("\xEF\xBB\xBF#VRML V2.0 utf8\nDEF Tür Transform { scale 1 2 3 }\nBogus { }")}) {
    const Scene scene = load(folder.write("Tür.WRL", bytes));
    CHECK(warningsOf(scene).starts_with("3:"));
    CHECK(Player(scene)["Tür.scale"] == Numbers{1, 2, 3});
  }
  World world(sceneOf("DEF Tür Transform { }"));
  Timeline::read(folder.write("a.events", utf16("# x\r\n0\tT\xFCr.scale 4, 5, 6\r\n", false)), world)
      .play(world, 0);
  world.step(0);
  CHECK(world.get(world.field<Vec3f>("Tür.scale")) == Vec3f{4, 5, 6});
  CHECK_THROWS_WITH(Timeline::readText("0 T\xFCr.scale 1 1 1", world), doctest::Contains("not in UTF-8"));
}

TEST_CASE("XML is read in the encoding that it declares") {
  const auto declared = [](const std::string& encoding, const std::string& name) {
    return "<?xml version='1.0' encoding='" + encoding + "'?>\n<X3D><Scene><WorldInfo DEF='W' title='" +
           name + "'/></Scene></X3D>";
  };
  CHECK(Player(declared("windows-1252", "\x80 \xFC")).text("W.title") == "\"€ ü\"");
  CHECK(Player(declared("Shift_JIS", "\x93\xFA")).text("W.title") == "\"日\"");
  CHECK(Player(declared("UTF-16", "ü")).text("W.title") == "\"ü\"");
  CHECK(errorOf(declared("runes", "")) == "1:1: the encoding 'runes' is not known; save the file as UTF-8");
  CHECK(errorOf(declared("windows-1252", "\x81")) ==
        "2:39: this is no character of 'windows-1252', the encoding that the file declares");
}

TEST_CASE("Latin-1 names in VRML are found by their letters") {
  Player play(
      "#VRML V2.0 utf8\nPROTO Gr\xF6n [ exposedField SFVec3f gr\xF6sse 1 1 1 ] { Transform { scale IS "
      "gr\xF6sse } }"
      "DEF T\xFCr Gr\xF6n { } DEF B Transform { } ROUTE T\xFCr.gr\xF6sse TO B.scale",
      "0 Tür.grösse 1 2 3");
  CHECK(play.to(0)["B.scale"] == Numbers{1, 2, 3});
}

TEST_CASE("the source within a Script is the last of its URLs") {
  CHECK(
      Player(json(R"({"Script": {"@DEF": "S", "@url": ["a.js"], "#sourceText": ["ecmascript:", "go();"]}})"))
          .text("S.url") == "[\"a.js\" \"ecmascript:\ngo();\n\"]");
  CHECK(Player("<X3D><Scene><ShaderPart DEF='S'><![CDATA[a]]><![CDATA[b]]></ShaderPart></Scene></X3D>")
            .text("S.url") == R"(["ab"])");
}

TEST_CASE("a PROTO's name may start with a digit") {
  Player play(
      "PROTO 3D [ inputOutput SFInt32 n 0 ] { Group { } } DEF G Group { children [ DEF A 3D { n 2 } 3D { } ] "
      "}");
  CHECK(play.text("G.children") + play.text("A.n") == "[USE A USE <3D>]2");
  CHECK(errorOf("Group { children 3 }") == "2:18: expected a node, found '3'");
}

TEST_CASE("a name within a skipped node is said to be there") {
  for (const char* text :
       {"Bogus { kids Group { children DEF T Transform { } } } USE T ROUTE T.scale TO T.scale",
        "<X3D><Scene><Bogus><Group><Transform DEF='T'/></Group></Bogus><Transform USE='T'/>"
        "<ROUTE fromNode='T' fromField='scale' toNode='T' toField='scale'/></Scene></X3D>"}) {
    const std::string warnings = warningsOf(sceneOf(text));
    CHECK(has(warnings, "USE T is skipped: T is within a node of the unknown type 'Bogus'"));
    CHECK(has(warnings, "to T.scale: T is within a node of the unknown type 'Bogus'"));
  }
}

TEST_CASE("an Inline may hold its file as a data URL") {
  CHECK(
      Player(
          R"(DEF I Inline { url "data:model/x3d-vrml,%23X3D%20V4.0%0ADEF%20T%20Transform{scale%201%202%203}" })")
          ["I/T.scale"] == Numbers{1, 2, 3});
}

TEST_CASE("a file that is cut short anywhere is refused or loads, and never crashes") {
  for (const char* name : {"orrery.wrl", "traffic_light.x3d", "crossing.x3dj"}) {
    const std::string whole = readFile(std::string(X3FLOW_SOURCE "/scenes/") + name);
    const bool isClassic = whole.starts_with('#');
    for (std::size_t size = 1; size < whole.size() - 2; size += 3) {
      const std::string outcome = errorOf(whole.substr(0, size));
      CHECK((isClassic || outcome != "loaded"));
    }
  }
  ScratchFolder folder;
  const std::string packed = gzipped(readFile(X3FLOW_SOURCE "/scenes/orrery.wrl"));
  CHECK_THROWS_WITH(load(folder.write("cut.wrz", packed.substr(0, packed.size() - 4))),
                    doctest::Contains("gzip data is cut short"));
  CHECK_THROWS_WITH(load(folder.write("empty.x3d", "")), doctest::Contains("the file is empty"));
  CHECK_THROWS_WITH(load(folder / "."), doctest::Contains("this is a directory"));
}

TEST_CASE("each limit names its option") {
  CHECK(has(errorOf(repeated("Group { children ", 2001)), "nested more than 2000 deep; --max-depth"));
  CHECK(has(errorOf(xml(repeated("<Group>", 2001) + repeated("</Group>", 2001))), "--max-depth"));
  CHECK(has(errorOf(json(repeated(R"({"Group":{"-children":[)", 9000) + repeated("]}}", 9000))),
            "--max-depth"));
  CHECK(errorOf(repeated("Group { children ", 1999) + "Group { }" + repeated("}", 1999)) == "loaded");
  ScratchFolder folder;
  const std::string bomb = folder.write("bomb.wrz", gzipped("#VRML V2.0 utf8" + std::string(1 << 20, ' ')));
  CHECK_THROWS_WITH(load(bomb, {.maxFileSize = 100000}),
                    doctest::Contains("more than 100000 bytes; --max-file-size"));
  CHECK_THROWS_WITH(loadText("#VRML V2.0 utf8\nGroup { } Group { }", "s", {.maxNodes = 1}),
                    doctest::Contains("--max-nodes"));
}

TEST_CASE("a fault in an events file has its line and column") {
  World world(sceneOf("DEF T Transform { }"));
  CHECK_THROWS_WITH(Timeline::readText("\nsoon T.scale 1 1 1", world),
                    "events:2:1: error: expected a time in seconds, found 'soon'");
  CHECK_THROWS_WITH(Timeline::readText("-1 T.scale 1 1 1", world), doctest::Contains("cannot be negative"));
  CHECK_THROWS_WITH(Timeline::readText("1 T.scal 1 1 1", world),
                    "events:1:3: error: T (Transform) has no field 'scal'; did you mean scale?");
  CHECK_THROWS_WITH(Timeline::readText("1 T.scale 1 1\n2 T.scale 1 1 1", world),
                    "events:1:14: error: expected a value of type SFVec3f, found the end");
  CHECK_THROWS_WITH(Timeline::readText("1 T.scale 1 nan 1", world),
                    "events:1:13: error: 'nan' is not a finite number");
  CHECK_THROWS_WITH(Timeline::readText("1 T.@world 1", world), doctest::Contains("takes no events"));
}

TEST_CASE("events are played by time, in the first frame at or after it") {
  Player play("DEF L PointLight { }", "0.3 L.radius 2\n0.07 L.radius 1");
  play.fps = 100;
  CHECK(play.sends("L.radius", 1) == "0.07=1 0.3=2");
}

}  // namespace
}  // namespace x3flow::test
