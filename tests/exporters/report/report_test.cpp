// The page's data, which page/src/data.ts describes. page_test.ts tests the page.
#include "exporters/report/report.hpp"

#include "tests/support/support.hpp"

#include <simdjson.h>

namespace x3flow::test {
namespace {

using Json = simdjson::dom::element;

class Data {
 public:
  explicit Data(const std::string& json) : root_(parser_.parse(json)) {}
  /// At 4 frames a second.
  Data(std::string_view scene, std::string_view events, const ReportOptions& options)
      : Data(dataOf(scene, events, options)) {}

  [[nodiscard]] Json at(std::string_view pointer) const { return root_.at_pointer(pointer).value(); }
  [[nodiscard]] std::string text(std::string_view pointer) const { return simdjson::minify(at(pointer)); }
  /// The item of a table that `index` refers to.
  [[nodiscard]] Json in(std::string_view table, Json index) const {
    return root_[table].at(std::uint64_t(index)).value();
  }
  [[nodiscard]] std::string nameOf(Json index) const {
    const Json port = in("ports", index);
    return std::string(in("nodes", port["node"])["name"]) + '.' + std::string(port["name"]);
  }
  [[nodiscard]] Json lane(std::string_view field) const {
    for (const Json it : at("/lanes")) {
      if (nameOf(it["port"]) == field) return it;
    }
    throw Error("no lane for " + std::string(field));
  }
  [[nodiscard]] std::string valuesOf(std::string_view field, std::string_view member) const {
    return simdjson::minify(in("series", lane(field)["values"])[member].value());
  }
  /// `field@frame` for each cause.
  [[nodiscard]] std::string chainOf(std::string_view field, std::uint64_t frame) const {
    std::string chain;
    for (const Json span : lane(field)["chains"]) {
      if (frame < std::uint64_t(span.at(0)) || frame > std::uint64_t(span.at(1))) continue;
      for (Json index = span.at(2); !index.is_null(); index = in("causes", index)["next"]) {
        const Json cause = in("causes", index);
        const std::uint64_t when = cause["frame"];
        chain += nameOf(cause["port"]) + '@' +
                 std::to_string(bool(cause["isRelative"]) ? frame - when : when) + ' ';
      }
    }
    return chain;
  }
  /// One coordinate of one point of a part, in its last pose.
  [[nodiscard]] double lastOf(std::size_t part, std::size_t point, std::size_t axis) const {
    const Json it = at("/motion/parts").at(part);
    double units = 0;
    for (const Json pose : it["poses"]) units += double(pose.at(3 * point + axis));
    return double(it["origin"].at(axis)) + double(it["unit"]) * units;
  }

 private:
  static std::string dataOf(std::string_view scene, std::string_view events, const ReportOptions& options) {
    ScratchFolder folder;
    Playback playback(sceneOf(scene), 4);
    playback.readEvents(folder.write("a.events", events));
    return reportData(playback, options);
  }

  simdjson::dom::parser parser_;
  Json root_;
};

constexpr std::string_view slide = R"(
  DEF Button TouchSensor { }
  DEF Clock TimeSensor { }
  DEF Path PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 4 0 0 ] }
  DEF Crate Transform { children Shape { geometry Box { } } }
  ROUTE Button.touchTime TO Clock.startTime
  ROUTE Clock.fraction_changed TO Path.set_fraction
  ROUTE Path.value_changed TO Crate.translation
)";

TEST_CASE("the report has each field's values, and the frames in which each ROUTE fired") {
  const Data data(slide, "1 click Button", {.lastFrame = 12});
  CHECK(data.valuesOf("Crate.translation", "steps") == "[0,5,1,1,1]");
  CHECK(data.valuesOf("Crate.translation", "components") == "[[0,1,2,3,4],[0,0,0,0,0],[0,0,0,0,0]]");
  CHECK(data.valuesOf("Clock.isActive", "steps") == "[0,4,4]");
  CHECK(simdjson::minify(data.in("frameSets", data.at("/edges/0/fired"))) == "[4,0]");
  CHECK(simdjson::minify(data.in("frameSets", data.at("/edges/2/fired"))) == "[4,4]");
}

TEST_CASE("the lane of a list follows an element that moves") {
  const Data data(
      R"(DEF Clock TimeSensor { } DEF Flag Coordinate { point [ 0 0 0, 1 5 0, 2 0 0 ] }
      DEF Wave CoordinateInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 1 5 0, 2 0 0,  0 0 0, 1 9 0, 2 1 0 ] }
      ROUTE Clock.fraction_changed TO Wave.set_fraction ROUTE Wave.value_changed TO Flag.point)",
      "0.5 Clock.startTime 0.5", {.lastFrame = 8});
  CHECK(simdjson::minify(data.lane("Flag.point")["element"].value()) == "1");
  CHECK(data.valuesOf("Flag.point", "steps") == "[0,3,1,1,1]");
  CHECK(data.valuesOf("Flag.point", "components") == "[[1,1,1,1,1],[5,6,7,8,9],[0,0,0,0,0]]");
}

TEST_CASE("the report leads each event back to the click that started its run") {
  const Data data(slide, "1 click Button\n3 click Button", {.lastFrame = 20, .watch = {"Crate.translation"}});
  CHECK(data.chainOf("Crate.translation", 6) ==
        "Crate.translation@6 Path.value_changed@6 Path.set_fraction@6 Clock.fraction_changed@6 "
        "Clock.startTime@4 Button.touchTime@4 ");
  CHECK(data.chainOf("Crate.translation", 15) ==
        "Crate.translation@15 Path.value_changed@15 Path.set_fraction@15 Clock.fraction_changed@15 "
        "Clock.startTime@12 Button.touchTime@12 ");
}

TEST_CASE("a chain in the report ends at another lane's field, unless that is in its cycle") {
  const Data data(R"(DEF A Transform { } DEF B Transform { } DEF C Transform { }
      ROUTE A.scale TO B.scale ROUTE B.scale TO A.scale ROUTE B.scale TO C.scale)",
                  "1 A.scale 2 2 2", {.lastFrame = 4});
  CHECK(data.chainOf("C.scale", 4) == "C.scale@4 ");
  CHECK(data.chainOf("B.scale", 4) == "B.scale@4 A.scale@4 ");
}

TEST_CASE("a chain in the report goes through each IS") {
  const Data data(R"(
      PROTO Timer [ inputOnly SFTime go ] { DEF Clock TimeSensor { startTime IS go } }
      PROTO Toy [ inputOnly SFTime wind ] { DEF Spring Timer { go IS wind } }
      DEF Button TouchSensor { } DEF Car Toy { }
      ROUTE Button.touchTime TO Car.wind)",
                  "1 click Button\n3 Car.wind 3", {.lastFrame = 12, .watch = {"Car/Spring/Clock.startTime"}});
  CHECK(data.chainOf("Car/Spring/Clock.startTime", 4) ==
        "Car/Spring/Clock.startTime@4 Car/Spring.go@4 Car.wind@4 Button.touchTime@4 ");
  CHECK(data.chainOf("Car/Spring/Clock.startTime", 12) ==
        "Car/Spring/Clock.startTime@12 Car/Spring.go@12 Car.wind@12 ");
}

TEST_CASE("a ROUTE into an Inline fires only while that is loaded") {
  ScratchFolder folder;
  folder.write("lamp.x3dv", "#X3D V4.0 utf8\nDEF Lamp PointLight { } EXPORT Lamp");
  Playback playback(load(folder.write("room.x3dv", R"(#X3D V4.0 utf8
      DEF Clock TimeSensor { loop TRUE } DEF Late Inline { url "lamp.x3dv" load FALSE } IMPORT Late.Lamp
      ROUTE Clock.fraction_changed TO Lamp.intensity)")),
                    4);
  playback.readEvents(folder.write("a.events", "1 Late.load TRUE\n2 Late.load FALSE"));
  const Data data(reportData(playback, {.lastFrame = 12}));
  // An Inline changes in the frame after its event: frames 5 to 8.
  CHECK(simdjson::minify(data.in("frameSets", data.at("/edges/0/fired"))) == "[5,3]");
}

TEST_CASE("the report has a moving shape's box in world coordinates") {
  const Data data(slide, "1 click Button", {.lastFrame = 12});
  CHECK(data.text("/motion/parts/0/kind") == R"("box")");
  CHECK(data.text("/motion/parts/0/frames") == "[0,5,6,7,8]");
  CHECK(data.lastOf(0, 0, 0) == doctest::Approx(3).epsilon(1e-3));
  CHECK(data.lastOf(0, 1, 0) == doctest::Approx(5).epsilon(1e-3));
}

TEST_CASE("the report has a humanoid's bones and its deformed skin") {
  const Data data(R"(HAnimHumanoid {
      skeleton DEF Hip HAnimJoint { children DEF Knee HAnimJoint { center 0 1 0 skinCoordIndex 2 skinCoordWeight 1 } }
      joints [ USE Hip USE Knee ]
      skinCoord DEF Points Coordinate { point [ 0 0 0, 1 0 0, 0 2 0 ] }
      skin Shape { geometry IndexedFaceSet { coord USE Points coordIndex [ 0 1 2 ] } }
    })",
                  "0.5 Knee.rotation 0 0 1 1.5707963", {.lastFrame = 4});
  CHECK(data.text("/motion/parts/0/indices") == "[0,1]");
  CHECK(data.text("/motion/parts/1/indices") == "[0,1,2]");
  CHECK(data.lastOf(0, 1, 1) == doctest::Approx(1).epsilon(1e-3));
  // A quarter turn about the knee takes 0 2 0 to -1 1 0.
  CHECK(data.lastOf(1, 2, 0) == doctest::Approx(-1).epsilon(1e-3));
  CHECK(data.lastOf(1, 2, 1) == doctest::Approx(1).epsilon(1e-3));
}

TEST_CASE("a long run's curve is thinned, keeps a spike of one frame, and says so") {
  const Data data(R"(DEF Clock TimeSensor { loop TRUE cycleInterval 12000 } DEF Lamp PointLight { }
      DEF Ramp ScalarInterpolator { key [ 0 1 ] keyValue [ 0 1 ] }
      ROUTE Clock.fraction_changed TO Ramp.set_fraction ROUTE Ramp.value_changed TO Lamp.intensity)",
                  "5000.25 Clock.enabled FALSE\n5000.5 Lamp.intensity 77\n5000.75 Clock.enabled TRUE",
                  {.lastFrame = 44'000, .watch = {"Lamp.intensity"}});
  CHECK(data.at("/lanes").get_array().size() == 1);
  CHECK(data.at("/series/0/steps").get_array().size() < 30'000);
  CHECK(has(data.valuesOf("Lamp.intensity", "components"), ",77,"));
  CHECK(has(data.text("/notes"), "highest and lowest"));
}

TEST_CASE("silent fields do not cost a busy one its pauses") {
  std::string scene = "DEF Lamp PointLight { }";
  for (int i = 0; i < 2000; ++i) scene += " TouchSensor { }";
  std::string events;
  for (int second = 1; second <= 300; ++second) events += std::to_string(second) + " Lamp.on TRUE\n";
  const Data data(scene, events, {.lastFrame = 1200});
  CHECK(data.in("frameSets", data.lane("Lamp.on")["events"]).get_array().size() == 2 * 300);
}

TEST_CASE("a failed test's report has the first mismatch, the trace and the expectations") {
  ScratchFolder folder;
  const std::string text = "#X3D V4.0 utf8\n" + std::string(slide);
  folder.write("slide.x3dv", text);
  const std::string test = folder.write("slide.x3test",
                                        "scene slide.x3dv\nfps 4\nuntil 3\n1 click Button\n3 expect "
                                        "Crate.translation 4 0 0\nsnapshot Crate.translation");
  runTests({test}, {.update = true});
  std::vector<std::string> reports;
  const TestOptions options{.onFailure = [&](const FailedTest& failed) {
    reports.push_back(reportData(failed.playback, {.lastFrame = failed.lastFrame, .test = &failed}));
  }};
  runTests({test}, options);
  CHECK(reports.empty());

  folder.write("slide.x3dv", std::string(text).replace(text.find("4 0 0"), 1, "8"));
  runTests({test}, options);
  REQUIRE(reports.size() == 1);
  const Data data(reports.front());
  CHECK(data.nameOf(data.at("/lanes/0/port")) == "Crate.translation");
  CHECK(data.text("/test/mismatch/frame") == "5");
  CHECK(data.text("/test/mismatch/traced/components/0") == "[0,1,2,3,4]");
  CHECK(data.text("/series/0/components/0") == "[0,2,4,6,8]");
  CHECK(data.text("/test/mismatch/expectations/0/first") == "12");
}

}  // namespace
}  // namespace x3flow::test
