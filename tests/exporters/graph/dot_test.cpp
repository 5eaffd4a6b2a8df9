// Each graph goes through Graphviz, and the tests read what that has drawn.
#include "exporters/graph/dot.hpp"

#include "tests/support/support.hpp"

namespace x3flow::test {
namespace {

std::string drawn(const Scene& scene, const DotOptions& options = {}) {
  ScratchFolder folder;
  const Outcome dot = runProgram("dot", {"-Tsvg", folder.write("graph.dot", toDot(scene, options))});
  CHECK(dot.status == 0);
  CHECK(dot.err == "");
  return dot.out;
}

int countOf(std::string_view text, std::string_view part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

bool shows(const std::string& svg, const std::string& text) { return has(svg, '>' + text + "</text>"); }

constexpr std::string_view fork = R"(
  DEF Clock TimeSensor { loop TRUE }
  DEF Slide PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 1 0 0 ] }
  DEF Turn OrientationInterpolator { key [ 0 1 ] keyValue [ 0 1 0 0, 0 1 0 1 ] }
  DEF Arm Transform { children DEF Hand Transform { } }
  DEF Shadow Transform { }
  ROUTE Clock.fraction_changed TO Slide.set_fraction
  ROUTE Clock.fraction_changed TO Turn.set_fraction
  ROUTE Slide.value_changed TO Arm.translation
  ROUTE Turn.value_changed TO Arm.rotation
  ROUTE Arm.translation TO Shadow.translation
)";

TEST_CASE("the graph has a box for each routed node, with its routed fields only") {
  const std::string svg = drawn(sceneOf(fork));
  CHECK(countOf(svg, R"(class="node")") == 5);
  CHECK(countOf(svg, R"(class="edge route")") == 5);
  CHECK(countOf(svg, ">translation<") == 2);
  CHECK_FALSE(shows(svg, "Hand"));
  CHECK_FALSE(shows(svg, "scale"));
  CHECK(countOf(drawn(sceneOf("Group { }")), R"(class="node")") == 0);
}

TEST_CASE("upstream and downstream follow a field through behaviours, and not to its node's other fields") {
  const Scene scene = sceneOf(fork);
  const std::string up = drawn(scene, {.upstream = {"Shadow.translation"}});
  CHECK(countOf(up, R"(class="edge)") == 3);
  CHECK(shows(up, "Clock"));
  CHECK_FALSE(shows(up, "Turn"));

  const std::string down = drawn(scene, {.downstream = {"Turn.set_fraction"}});
  CHECK(countOf(down, R"(class="edge)") == 1);
  CHECK(shows(down, "rotation"));
  CHECK_FALSE(shows(down, "Shadow"));

  const std::string derived = drawn(scene, {.upstream = {"Hand.@world"}});
  CHECK(countOf(derived, R"(class="edge)") == 4);
  CHECK_FALSE(shows(derived, "Shadow"));
  CHECK_THROWS_AS(toDot(scene, {.upstream = {"Shadow.translatoin"}}), Error);
}

TEST_CASE("the graph marks the ROUTEs of a cycle, and broken ones with their reason") {
  const std::string svg = drawn(sceneOf(R"(DEF A Transform { } DEF B Transform { } DEF C Transform { }
    ROUTE A.translation TO B.translation
    ROUTE B.translation TO A.translation
    ROUTE B.translation TO C.translation
    ROUTE A.rotation TO C.scale
    ROUTE A.scale TO Nobody.scale)"));
  CHECK(countOf(svg, R"(class="edge route cycle")") == 2);
  CHECK(countOf(svg, R"(class="edge route")") == 1);
  CHECK(countOf(svg, R"(class="edge broken")") == 2);
  CHECK(has(svg, "types differ"));
  CHECK(shows(svg, "Nobody"));
}

TEST_CASE("a rejected ROUTE is drawn between the fields that it names") {
  const std::string svg = drawn(sceneOf(R"(DEF Button TouchSensor { } DEF Lamp PointLight { }
    DEF Late Inline { load FALSE } IMPORT Late.Switch1
    ROUTE Button.hitPoint_changed TO Lamp.on
    ROUTE Button.isOvr TO Lamp.on
    ROUTE Buton.isActive TO Lamp.on
    ROUTE Switch1.enabled TO Lamp.on)"));
  for (const char* text : {"hitPoint_changed", "isOvr", "Buton", "isActive", "Switch1", "enabled"})
    CHECK_MESSAGE(shows(svg, text), text);
  CHECK(countOf(svg, R"(class="node")") == 4);
  CHECK(countOf(svg, "no such node") == 1);
  CHECK(countOf(svg, "not loaded") == 1);
}

TEST_CASE("upstream and downstream keep the broken ROUTEs that were meant for the field") {
  const Scene scene = sceneOf(R"(DEF Clock TimeSensor { } DEF Slide PositionInterpolator { }
    DEF Crate Transform { } DEF Shadow Transform { }
    ROUTE Clock.time TO Slide.set_fraction
    ROUTE Slide.value_changed TO Crate.translation
    ROUTE Slide.value_changed TO Crat.center
    ROUTE Crate.rotation TO Shadow.scale
    ROUTE Clock.isActive TO Crate.scale)");
  const auto brokenLines = [&](const DotOptions& options) {
    const std::string dot = toDot(scene, options);
    std::string found;
    for (const char* end : {"Clock.time", "Crat.center", "Shadow.scale", "Crate.scale"})
      found += countOf(dot, end) > 0 ? std::string(end) + ' ' : "";
    return found;
  };
  CHECK(brokenLines({.upstream = {"Crate.translation"}}) == "Clock.time ");
  CHECK(brokenLines({.upstream = {"Crate.center"}}) == "Crat.center ");
  CHECK(brokenLines({.downstream = {"Slide.set_fraction"}}) == "Crat.center ");
  CHECK(brokenLines({.downstream = {"Clock.isActive"}}) == "Crate.scale ");
}

TEST_CASE("PROTO instances and Inlines are clusters, which nest") {
  ScratchFolder folder;
  folder.write("inner.x3dv", R"(#X3D V4.0 utf8
    PROTO Mover [ inputOnly SFFloat go ] {
      DEF Body Transform { }
      DEF Path PositionInterpolator { set_fraction IS go key 0 keyValue 1 0 0 }
      ROUTE Path.value_changed TO Body.translation
    }
    DEF Clock TimeSensor { } DEF First Mover { }
    ROUTE Clock.fraction_changed TO First.go)");
  const Scene scene =
      load(folder.write("outer.x3dv", "#X3D V4.0 utf8\nDEF Room Inline { url \"inner.x3dv\" }"));
  const std::string svg = drawn(scene);
  CHECK(countOf(svg, R"(class="cluster")") == 2);
  CHECK(countOf(svg, R"(class="edge is")") == 1);
  CHECK(shows(svg, "Room"));
  CHECK(has(toDot(scene), "\n    subgraph cluster_"));
  CHECK(shows(drawn(scene, {.upstream = {"Room/First/Body.translation"}}), "Clock"));
}

TEST_CASE("names stay text in the graph") {
  const auto drawnWith = [](const std::string& name) {
    return drawn(sceneOf("<X3D version='4.0'><Scene><Transform DEF='A'/><Transform DEF='" + name +
                         "'/><ROUTE fromNode='A' fromField='scale' toNode='" + name +
                         "' toField='scale'/><ROUTE fromNode='A' fromField='scale' toNode='A' toField='" +
                         name + "'/></Scene></X3D>"));
  };
  CHECK(shows(drawnWith("&lt;img src=\"x\"/>&amp;lt;"), "&lt;img src=&quot;x&quot;/&gt;&amp;lt;"));
  CHECK(shows(drawnWith(R"(\N\G\l\)"), R"(\N\G\l\)"));
  CHECK(shows(drawnWith("]]>}|{a"), "]]&gt;}|{a"));
  CHECK(shows(drawnWith("a&#1;&#10;b"), R"(a\x01\nb)"));
  CHECK(shows(drawnWith("Tür扉"), "Tür扉"));
  CHECK(has(drawnWith(repeated("x", 20'000)), "x…x"));
  CHECK(has(drawn(sceneOf("DEF T\xFCr Transform { } ROUTE T\xFCr.scale TO T\xFCr.center")), ">center<"));
}

TEST_CASE("x3flow graph writes a file or standard output, and keeps the old file on an error") {
  ScratchFolder folder;
  const std::string scene = X3FLOW_SOURCE "/scenes/door.x3dv";
  const std::string file = folder.write("door.dot", "old");
  CHECK(command({"graph", scene, "-o", file, "--upstream", "Dor.translation"}).status == 2);
  CHECK(readFile(file) == "old");
  CHECK(command({"graph", scene, "-o", file}).status == 0);
  CHECK(readFile(file).starts_with("digraph"));
  CHECK(readFile(file) == command({"graph", scene}).out);
  CHECK(folder.fileCount() == 1);
  CHECK(command({"graph", scene, "-o", folder / "none/door.dot"}).status == 2);
}

}  // namespace
}  // namespace x3flow::test
