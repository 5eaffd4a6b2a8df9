#include "exporters/gltf/gltf.hpp"

#include "nodes/standard.hpp"
#include "tests/exporters/gltf/viewer.hpp"
#include "tests/support/support.hpp"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include <fstream>
#include <numbers>

using namespace x3flow;
using namespace x3flow::test;

namespace {

namespace fs = std::filesystem;
using std::numbers::pi;

constexpr double fps = 20;

Numbers numbersOf(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }
Numbers numbersOf(const std::vector<double>& all) {
  Numbers numbers;
  numbers.all = all;
  return numbers;
}

/// An export, which is also left for the validator.
struct Glb {
  Glb(const Scene& scene, std::string_view events, const GltfOptions& options)
      : playback(scene, fps), exported(write(events, options)), viewer(exported.bytes) {}
  explicit Glb(std::string_view scene, std::string_view events = "",
               const GltfOptions& options = {.until = 4})
      : Glb(sceneOf(scene), events, options) {}

  Exported write(std::string_view events, const GltfOptions& options) {
    static int count = 0;
    playback.timeline = Timeline::readText(events, playback.world, fps);
    Exported made = toGlb(playback, options);
    fs::create_directories(X3FLOW_GLB_FOLDER);
    std::ofstream(fs::path(X3FLOW_GLB_FOLDER) / fmt::format("{}.glb", ++count), std::ios::binary)
        << made.bytes;
    return made;
  }

  [[nodiscard]] std::string leftOut() const {
    std::string all;
    for (const Diagnostic& it : exported.leftOut)
      all += fmt::format("{}: {}\n", it.location.line, it.message);
    return all;
  }
  [[nodiscard]] Drawn only(double time = 0) const {
    const Picture picture = viewer.at(time);
    REQUIRE(picture.drawn.size() == 1);
    return picture.drawn[0];
  }
  [[nodiscard]] std::string shown(double time) const {
    std::string names;
    for (const Drawn& drawn : viewer.at(time).drawn) names += drawn.name;
    return names;
  }
  [[nodiscard]] Numbers origin(const std::string& name, double time) const {
    return numbersOf(glm::dvec3(viewer.at(time).matrices.at(name)[3]));
  }

  /// A field of the scene itself. Times must not go back once this has started again.
  Value run(std::string_view field, double time) {
    if (playback.frames() > playback.frameAt(time) + 1) playback.rewind();
    while (playback.frames() <= playback.frameAt(time)) playback.step();
    return playback.world.value(playback.world.field(field));
  }
  glm::dmat4 world(const std::string& name, double time) {
    return glm::make_mat4(run(name + ".@world", time).as<Matrix4f>().data());
  }

  /// The greatest difference from `@world`, over the frames of four seconds.
  double worldError(const std::string& name, int everyFrames = 3) {
    double error = 0;
    for (int frame = 0; frame <= 4 * fps; frame += everyFrames) {
      const glm::dmat4 gap = viewer.at(frame / fps).matrices.at(name) - world(name, frame / fps);
      for (int column = 0; column < 4; ++column) error = std::max(error, glm::length(gap[column]));
    }
    return error;
  }

  /// Likewise for the only mesh, which uses every point of `field` once and stands in `holder`.
  double pointError(std::string_view field, const std::string& holder) {
    double error = 0;
    for (int frame = 0; frame <= 4 * fps; frame += 3) {
      const Drawn drawn = only(frame / fps);
      const Value points = run(field, frame / fps);
      REQUIRE(drawn.points.size() == points.size());
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3f point = points.view<Vec3f>()[i];
        const glm::dvec3 expected = world(holder, frame / fps) * glm::dvec4(point.x, point.y, point.z, 1);
        error = std::max(error, glm::distance(drawn.points[i], expected));
      }
    }
    return error;
  }

  Playback playback;
  Exported exported;
  GlbViewer viewer;
};

Drawn meshOf(std::string_view geometry) {
  return Glb(fmt::format("Shape {{ geometry {} }}", geometry)).only();
}

struct Measures {
  explicit Measures(const Drawn& mesh) {
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto corner = [&](std::size_t k) { return mesh.points.at(mesh.indices[i + k]); };
      const glm::dvec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
      area += glm::length(face);
      facing += face;
      volume += glm::dot(corner(0), face) / 3;
      normalsAgree = normalsAgree && glm::dot(face, mesh.normals.at(mesh.indices[i])) >= 0;
    }
  }

  double area = 0;
  /// Negative if the faces look inward.
  double volume = 0;
  glm::dvec3 facing{0};
  bool normalsAgree = true;
};

constexpr std::string_view clock4 = "DEF Clock TimeSensor { cycleInterval 4 loop TRUE }\n";

/// Drives a field from the clock.
std::string driven(std::string_view field, std::string_view type, std::string_view keys,
                   std::string_view values) {
  static int count = 0;
  return fmt::format(
      "DEF I{0} {1}Interpolator {{ key [ {2} ] keyValue [ {3} ] }} ROUTE Clock.fraction_changed TO "
      "I{0}.set_fraction "
      "ROUTE I{0}.value_changed TO {4}\n",
      ++count, type, keys, values, field);
}

std::string clocked(std::string_view scene) { return std::string(clock4) + std::string(scene) + '\n'; }

std::string triangleAround(std::string_view coord) {
  return fmt::format("Shape {{ geometry IndexedFaceSet {{ coord {} coordIndex [ 0 1 2 ] }} }}", coord);
}

/// Two joints that bend, in a humanoid that moves. `skin` holds a shape that must USE Points.
std::string figure(std::string_view upper, std::string_view lower, std::string_view more = "",
                   std::string_view skin = "{}") {
  return clocked(fmt::format(
             R"(DEF Figure HAnimHumanoid {{ translation 1 2 3 scale 2 1 1 center 0 1 0 rotation 0 1 0 1
      skinCoord DEF Points Coordinate {{ point [ 0 0 0, 1 1 0, 0 2 1 ] }} skin {} {}
      skeleton DEF Upper HAnimJoint {{ center 0 1 0 {} children Transform {{ translation 0 0 0.5 children
        DEF Lower HAnimJoint {{ center 1 1 0 {} }} }} }} }})",
             fmt::format(fmt::runtime(skin), triangleAround("USE Points")), more, upper, lower)) +
         driven("Upper.rotation", "Orientation", "0 1", "0 0 1 0, 0 0 1 1") +
         driven("Lower.rotation", "Orientation", "0 1", "1 0 0 0, 1 0 0 1.5");
}

}  // namespace

TEST_CASE("glTF: a Transform turns and scales about its center, along its scaleOrientation") {
  const Glb glb(R"(Transform { translation 10 0 0 center 1 0 0 rotation 0 0 1 1.5707963 scale 2 1 1
    scaleOrientation 0 0 1 1.5707963 children DEF Tip Transform { translation 2 3 0 } })");
  // From the center 1 3, stretched along y to 1 6, and turned to -6 1.
  CHECK(glb.origin("Tip", 0) == Numbers{5, 1, 0});
  CHECK(glb.viewer.count("/animations") == 0);
}

TEST_CASE("glTF: a GeoTransform, which has no center, is placed as in @world") {
  Glb glb("DEF T GeoTransform { translation 1 2 3 rotation 0 1 0 1 }");
  CHECK(glb.origin("T", 0) == Numbers{1, 2, 3});
  CHECK(glb.worldError("T") < 1e-6);
}

TEST_CASE("glTF: all five fields of a Transform may move") {
  Glb glb(clocked("Transform { center 1 2 3 scale 2 2 2 children DEF T Transform { } }") +
          driven("T.translation", "Position", "0 0.3 1", "0 0 0, 1 2 3, 0 0 0") +
          driven("T.center", "Position", "0 1", "0 1 0, 1 0 2") +
          driven("T.scale", "Position", "0 1", "1 1 1, 3 1 -2") +
          driven("T.rotation", "Orientation", "0 0.4 0.8 1", "0 1 0 0, 0 1 0 3, 0 1 0 6, 1 0 0 1") +
          driven("T.scaleOrientation", "Orientation", "0 1", "1 1 0 0, 1 1 0 2"));
  CHECK(glb.worldError("T") < 3e-4);
}

TEST_CASE("glTF: redundant keys are dropped, and jumps stay jumps") {
  const std::string mover = clocked("DEF T Transform { }");
  const Glb bent(mover + driven("T.translation", "Position", "0 0.25 0.5 1", "0 0 0, 1 0 0, 1 0 0, 1 8 0"));
  CHECK(numbersOf(bent.viewer.keyTimes(0)) == Numbers{0, 1, 2, 4});

  const Glb spin(mover + driven("T.rotation", "Orientation", "0 0.333333 0.666667 1",
                                "0 1 0 0, 0 1 0 2, 0 1 0 4, 0 1 0 6"));
  CHECK(spin.viewer.keyTimes(0).size() <= 5);
  CHECK(numbersOf(glm::dvec3(spin.viewer.at(2.125).matrices.at("T")[0])).all[0] ==
        doctest::Approx(std::cos(3.1875)).epsilon(1e-4));

  const Glb saw(mover + driven("T.translation", "Position", "0 1", "0 0 0, 4 0 0"), "", {.until = 6});
  CHECK(saw.viewer.keyTimes(0).size() == 5);
  CHECK(saw.origin("T", 4.04) == Numbers{4, 0, 0});
  CHECK(saw.origin("T", 4.05) == Numbers{0.05, 0, 0});

  const Glb sent(mover, "1 T.translation 1 0 0\n1.05 T.translation 2 0 0");
  CHECK(sent.viewer.json("/animations/0/samplers/0/interpolation") == "\"STEP\"");
  CHECK(numbersOf(sent.viewer.keyTimes(0)) == Numbers{0, 1, 1.05, 4});
  CHECK(sent.origin("T", 1.04) == Numbers{1, 0, 0});

  const Glb still(mover + driven("T.translation", "Position", "0 1", "1 2 3, 1 2 3"));
  CHECK(still.viewer.count("/animations") == 0);
  CHECK(still.origin("T", 0) == Numbers{1, 2, 3});
}

TEST_CASE("glTF: a small motion far from the origin is kept") {
  Glb glb(clocked("DEF T Transform { }") +
          driven("T.translation", "Position", "0 0.5 1", "1e5 0 0, 1e5 0.01 0, 1e5 0 0"));
  CHECK(glb.origin("T", 2).all[1] == doctest::Approx(0.01));
}

TEST_CASE("glTF: a trip far away does not blur the motion nearby") {
  Glb glb(R"(DEF Clock TimeSensor { loop TRUE cycleInterval 4 } DEF Ball Transform { }
    DEF Path PositionInterpolator { key [ 0 0.1 0.1 0.4 0.7 1 ]
      keyValue [ 0 -1e6 0, 0 -1e6 0, 0 0 0, 1 0 0, 0 1 0, 0 0 0 ] }
    ROUTE Clock.fraction_changed TO Path.set_fraction ROUTE Path.value_changed TO Ball.translation)");
  CHECK(glb.origin("Ball", 1.6) == Numbers{1, 0, 0});
  CHECK(glb.origin("Ball", 2.8) == Numbers{0, 1, 0});
}

TEST_CASE("glTF: without --until, the animation holds every event and whole cycles") {
  const auto glbOf = [](const std::vector<std::string>& timers, std::string_view events = "") {
    std::string scene;
    for (std::size_t i = 0; i < timers.size(); ++i) {
      scene += fmt::format(R"(DEF Clock{0} TimeSensor {{ {1} }} DEF Ball{0} Transform {{ }}
        DEF Path{0} PositionInterpolator {{ key [ 0 1 ] keyValue [ 0 0 0, 1 0 0 ] }}
        ROUTE Clock{0}.fraction_changed TO Path{0}.set_fraction ROUTE Path{0}.value_changed TO Ball{0}.translation
        )",
                           i, timers[i]);
    }
    return Glb(scene, events, {});
  };
  const auto lengthOf = [](const Glb& glb) { return glb.viewer.keyTimes(0).back(); };
  CHECK(lengthOf(glbOf({"loop TRUE cycleInterval 2"})) == 10);
  CHECK(lengthOf(glbOf({"loop TRUE cycleInterval 45"})) == 45);
  CHECK(lengthOf(glbOf({"loop TRUE cycleInterval 3", "loop TRUE cycleInterval 7"})) == 21);
  CHECK(lengthOf(glbOf({"loop TRUE cycleInterval 11", "loop TRUE cycleInterval 13"})) == 13);
  CHECK(lengthOf(glbOf({"cycleInterval 1"}, "12 Clock0.startTime now")) == 22);
  CHECK(lengthOf(glbOf({"cycleInterval 40"}, "2 Clock0.startTime now")) == 42);
  const Glb day = glbOf({"loop TRUE cycleInterval 86400"});
  CHECK(lengthOf(day) == 10);
  CHECK(has(day.leftOut(), "TimeSensor Clock0 has a cycle of 86400 s: the rest is left out"));

  const auto motion = [](std::string_view loop) {
    return fmt::format(R"(HAnimHumanoid {{ skeleton HAnimJoint {{ name "hip" }} motions HAnimMotion {{ loop {}
      joints "hip" channels "1 Xposition" values [ 0 1 2 3 ] frameDuration 8 }} }})",
                       loop);
  };
  CHECK(lengthOf(Glb(motion("TRUE"), "", {})) == 32);
  CHECK(lengthOf(Glb(motion("FALSE"), "", {})) >= 24);
}

TEST_CASE("glTF: grouped viewpoints and a skin without a Shape are written, and other strays are named") {
  const Glb glb(R"(ViewpointGroup { children Viewpoint { } }
    HAnimHumanoid { skinCoord DEF Points Coordinate { point [ 0 0 0, 1 0 0, 0 1 0 ] }
      skeleton HAnimJoint { translation 0 0 2 skinCoordIndex 1 skinCoordWeight 1 }
      skin IndexedFaceSet { coord USE Points coordIndex [ 0 1 2 ] } }
    Group { children Box { } }
    RigidBodyCollection { })");
  CHECK(glb.viewer.count("/cameras") == 1);
  CHECK(numbersOf(glb.only().points.at(1)) == Numbers{1, 0, 2});
  CHECK(glb.leftOut() == "6: Box is left out: it is in no Shape\n7: RigidBodyCollection is left out\n");
}

TEST_CASE("glTF: --at gives one pose") {
  const Glb glb(clocked("DEF T Transform { children " + triangleAround("DEF C Coordinate { }") + " }") +
                    driven("T.translation", "Position", "0 1", "0 0 0, 4 0 0") +
                    driven("C.point", "Coordinate", "0 1", "0 0 0 1 0 0 0 1 0, 0 0 0 1 0 0 0 5 0"),
                "", {.at = 3});
  CHECK(glb.viewer.count("/animations") == 0);
  CHECK(numbersOf(glb.only().points[2]) == Numbers{3, 4, 0});
}

TEST_CASE("glTF: USE and PROTO instances share meshes and samplers") {
  const Glb glb(
      clocked(
          R"(PROTO Post [ inputOutput SFVec3f at 0 0 0 ] { Transform { translation IS at } Shape { geometry Box { } } }
    DEF T Transform { children Shape { geometry Box { } } } Transform { translation 0 5 0 children USE T }
    DEF P Post { })") +
      driven("T.translation", "Position", "0 1", "0 0 0, 4 0 0") +
      driven("P.at", "Position", "0 1", "0 0 0, 0 0 8"));
  const Picture picture = glb.viewer.at(1);
  REQUIRE(picture.drawn.size() == 2);
  CHECK(numbersOf(picture.drawn[1].points[0] - picture.drawn[0].points[0]) == Numbers{0, 5, 0});
  CHECK(glb.origin("P", 1) == Numbers{0, 0, 2});
  CHECK(glb.viewer.count("/meshes") == 1);
  CHECK(glb.viewer.count("/animations/0/channels") == 3);
  CHECK(glb.viewer.count("/animations/0/samplers") == 2);
}

TEST_CASE("glTF: what is chosen, visible or added is shown for just that time") {
  const Glb glb(R"(DEF S Switch { whichChoice 0 children [ DEF A Shape { geometry DEF Cube Box { } }
      DEF B Shape { geometry USE Cube } DEF C Shape { geometry USE Cube } DEF D Shape { geometry USE Cube } ] }
    LOD { range 1 children [ DEF Fine Shape { geometry USE Cube } DEF Coarse Shape { geometry USE Cube } ] }
    DEF G Group { })",
                "1 S.whichChoice 1\n2 B.visible FALSE\n2.5 S.whichChoice 0\n3 G.addChildren [ USE C ]\n3.5 "
                "S.whichChoice 9");
  CHECK(glb.shown(0.99) == "AFine");
  CHECK(glb.shown(1) == "BFine");
  CHECK(glb.shown(2) == "Fine");
  CHECK(glb.shown(3) == "AFineC");
  CHECK(glb.shown(4) == "FineC");
  CHECK(glb.leftOut() ==
        "2: Switch S is written as this run showed it: 2 of its children are left out\n"
        "4: LOD is written at its finest level: 1 of its children is left out\n");
}

TEST_CASE("glTF: an Inline is shown while it is loaded") {
  ScratchFolder folder;
  folder.write("part.x3dv", "#X3D V4.0 utf8\nDEF Part Shape { geometry Sphere { radius 3 } }");
  const Scene scene =
      load(folder.write("main.x3dv", "#X3D V4.0 utf8\nDEF In Inline { url \"part.x3dv\" load FALSE }"));
  const Glb glb(scene, "1 In.load TRUE\n2 In.load FALSE", {.until = 3});
  CHECK(glb.shown(0.5).empty());
  CHECK(glb.shown(1.5) == "In/Part");
  CHECK(glm::length(glb.only(1.5).points[0]) == doctest::Approx(3));
  CHECK(glb.shown(2.5).empty());
  CHECK(Glb(scene, "1 In.load TRUE", {.at = 2}).shown(0) == "In/Part");
}

TEST_CASE("glTF: paths without number are refused, and a path without end is cut") {
  std::string scene = "DEF G0 Group { }\n";
  for (int i = 1; i < 60; ++i) scene += numbered("DEF G# Group { children [ USE G@ USE G@ ] }\n", i);
  CHECK_THROWS_WITH_AS(Glb{scene}, doctest::Contains("more than the limit of 1000000 copies"), LoadError);
  CHECK(has(Glb("DEF A Group { children DEF B Group { } }", "1 B.addChildren [ USE A ]").leftOut(),
            "came to hold itself"));
  CHECK_THROWS_WITH_AS(Glb("", "", {.until = 1e6}), doctest::Contains("at most 2000000 frames"), Error);
}

TEST_CASE("glTF: primitives have their volumes, and face outward") {
  // Circles have 32 sides.
  const double disk = 16 * std::sin(pi / 16);
  const std::vector<std::tuple<const char*, double, double>> solids{
      {"Box { size 1 2 3 }", 6, 1e-5},
      {"Cylinder { radius 2 height 3 }", disk * 4 * 3, 1e-5},
      {"Cone { bottomRadius 2 height 3 }", disk * 4, 1e-5},
      {"Sphere { radius 2 }", 32 * pi / 3, 0.02},
      {"Extrusion { }", 4, 1e-5},
      {"Extrusion { spine [ 0 0 0, 0 0 0, 3 0 0 ] scale [ 1 1, 1 1, 0.5 0.5 ] }", 7, 1e-5},
      {"Extrusion { spine [ 0 0 0, 0 -2 0 ] convex FALSE crossSection [ 0 0, 0 2, 1 2, 1 1, 2 1, 2 0, 0 0 ] "
       "}",
       6, 1e-5},
      // A square frame, whose section is 1 by 1 across the mitres.
      {"Extrusion { spine [ 2 0 0, 0 0 2, -2 0 0, 0 0 -2, 2 0 0 ] scale 0.5 0.5 beginCap FALSE endCap FALSE "
       "}",
       8, 1e-5}};
  for (const auto& solid : solids) {
    INFO(std::string(std::get<0>(solid)));
    const auto& [geometry, volume, tolerance] = solid;
    const Measures measures(meshOf(geometry));
    CHECK(measures.volume == doctest::Approx(volume).epsilon(tolerance));
    CHECK(measures.normalsAgree);
  }
  CHECK(numbersOf(Measures(meshOf("Cylinder { side FALSE bottom FALSE }")).facing) == Numbers{0, disk, 0});
  CHECK(numbersOf(Measures(meshOf("Disk2D { innerRadius 1 outerRadius 2 }")).facing) ==
        Numbers{0, 0, 3 * disk});
  CHECK(numbersOf(Measures(meshOf("Disk2D { }")).facing) == Numbers{0, 0, disk});
  CHECK(numbersOf(Measures(meshOf("ArcClose2D { }")).facing) == Numbers{0, 0, disk / 4});
  CHECK(numbersOf(Measures(meshOf("ArcClose2D { closureType \"CHORD\" }")).facing) ==
        Numbers{0, 0, disk / 4 - 0.5});
  CHECK(numbersOf(Measures(meshOf("Rectangle2D { size 2 3 }")).facing) == Numbers{0, 0, 6});
}

TEST_CASE("glTF: every set of triangles covers its square once") {
  const std::string around = " coord Coordinate { point [ 0 0 0, 2 0 0, 2 2 0, 0 2 0 ] } }";
  const std::string zigzag = " coord Coordinate { point [ 0 0 0, 2 0 0, 0 2 0, 2 2 0 ] } }";
  for (const std::string& geometry : std::vector<std::string>{
           "IndexedFaceSet { coordIndex [ 0 1 2 3 0 -1 -1 0 1 ]" + around,
           "IndexedFaceSet { ccw FALSE coordIndex [ 3 2 1 0 ]" + around,
           "IndexedTriangleSet { index [ 0 1 2 0 2 3 1 ]" + around,
           "IndexedTriangleFanSet { index [ 0 1 2 3 -1 ]" + around,
           "IndexedTriangleStripSet { index [ 0 1 3 2 ]" + around,
           "IndexedQuadSet { index [ 0 1 2 3 ]" + around, "QuadSet {" + around,
           "TriangleFanSet { fanCount 4" + around, "TriangleStripSet { stripCount 4" + zigzag,
           "TriangleSet { coord Coordinate { point [ 0 0 0, 4 0 0, 0 2 0 ] } }",
           "TriangleSet2D { vertices [ 0 0, 4 0, 0 2 ] }"}) {
    INFO(geometry);
    const Measures measures(meshOf(geometry));
    CHECK(Numbers{measures.area, measures.facing.z} == Numbers{4, 4});
    CHECK(measures.normalsAgree);
  }
  CHECK(numbersOf(
            Measures(meshOf("ElevationGrid { xDimension 3 zDimension 2 zSpacing 2 height [ 0 1 2 0 1 2 ] }"))
                .facing) == Numbers{-4, 4, 0});
  const Drawn lines = meshOf("IndexedLineSet { coordIndex [ 0 1 2 0 -1 3 1 ]" + around);
  CHECK(lines.mode == 1);
  CHECK(lines.indices == std::vector<std::size_t>{0, 1, 1, 2, 2, 0, 3, 1});
  CHECK(meshOf("LineSet { vertexCount [ 2 2 ]" + around).indices == std::vector<std::size_t>{0, 1, 2, 3});
  CHECK(meshOf("PointSet {" + around).mode == 0);
}

TEST_CASE("glTF: concave faces are covered once") {
  const auto areaOf = [](const std::vector<glm::dvec2>& outline) {
    std::string points;
    std::string indices;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      points += fmt::format("{} 0 {} ", outline[i].x, outline[i].y);
      indices += fmt::format("{} ", i);
    }
    return Measures(meshOf("IndexedFaceSet { coordIndex [ " + indices + "] coord Coordinate { point [ " +
                           points + "] } }"))
        .area;
  };
  CHECK(areaOf({{0, 0}, {2, 1}, {4, 0}, {2, 3}}) == doctest::Approx(4));
  // Points in line and repeated, and a hole that is reached through a cut.
  CHECK(areaOf({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}) ==
        doctest::Approx(3));
  CHECK(areaOf({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}) ==
        doctest::Approx(8));
  std::vector<glm::dvec2> comb{{200, -1}, {0, -1}};
  for (int x = 0; x < 200; x += 2) comb.insert(comb.end(), {{x, 5}, {x + 1, 5}, {x + 1, 0}, {x + 2, 0}});
  CHECK(areaOf(comb) == doctest::Approx(700));

  std::vector<glm::dvec2> star;
  std::vector<glm::dvec2> spiral(600);
  for (int i = 0; i < 300; ++i) {
    star.push_back(glm::dvec2(std::cos(i * pi / 150), std::sin(i * pi / 150)) * (1.0 + i * i % 17));
    const glm::dvec2 outward(std::cos(i / 10.0), std::sin(i / 10.0));
    spiral[i] = outward * (13 + i / 10.0);
    spiral[599 - i] = outward * (10 + i / 10.0);
  }
  for (const std::vector<glm::dvec2>& outline : {star, spiral}) {
    double shoelace = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const glm::dvec2& next = outline[(i + 1) % outline.size()];
      shoelace += (outline[i].x * next.y - next.x * outline[i].y) / 2;
    }
    CHECK(areaOf(outline) == doctest::Approx(shoelace));
  }
}

TEST_CASE("glTF: normals follow creaseAngle, or the file") {
  const auto roof = [](std::string_view fields) {
    return meshOf(
        fmt::format("IndexedFaceSet {{ {} coordIndex [ 0 1 2 -1 1 0 3 ] coord Coordinate {{ point [ 0 1 1, 0 "
                    "1 0, -1 0 0, 1 0 0 ] }} }}",
                    fields));
  };
  const double half = std::sqrt(0.5);
  CHECK(roof("creaseAngle 1.5").points.size() == 6);
  CHECK(numbersOf(roof("creaseAngle 1.5").normals[0]) == Numbers{-half, half, 0});
  CHECK(roof("creaseAngle 1.6").points.size() == 4);
  CHECK(numbersOf(roof("creaseAngle 1.6").normals[0]) == Numbers{0, 1, 0});
  CHECK(numbersOf(roof("creaseAngle 4 ccw FALSE").normals[0]) == Numbers{0, -1, 0});
  const Drawn given =
      roof("normalPerVertex FALSE normalIndex [ 1 0 ] normal Normal { vector [ 0 0 5, 0 0 0 ] }");
  CHECK(numbersOf(given.normals.back()) == Numbers{0, 0, 1});
  CHECK(numbersOf(given.normals[given.indices[0]]) == Numbers{-half, half, 0});
}

TEST_CASE("glTF: colours are linear, by face or by vertex") {
  const std::string rest =
      " coordIndex [ 0 1 2 -1 0 2 3 ] coord Coordinate { point [ 0 0 0, 1 0 0, 1 1 0, 0 1 0 ] } }";
  const auto colorAt = [](const Drawn& mesh, std::size_t corner) {
    return numbersOf(glm::dvec3(mesh.colors.at(mesh.indices[corner])));
  };
  const Drawn byFace =
      meshOf("IndexedFaceSet { colorPerVertex FALSE color Color { color [ 1 0 0, 0 0.5 0 ] }" + rest);
  CHECK(colorAt(byFace, 0) == Numbers{1, 0, 0});
  CHECK(colorAt(byFace, 3) == Numbers{0, 0.214041, 0});
  const Glb indexed(
      "Shape { appearance Appearance { material Material { transparency 0.9 } } geometry IndexedFaceSet { "
      "colorIndex [ 0 0 0 -1 0 1 0 ] color ColorRGBA { color [ 1 0 0 1, 0 0 1 0.5 ] }" +
      rest + " }");
  CHECK(colorAt(indexed.only(), 2) == Numbers{1, 0, 0});
  CHECK(indexed.only().colors.at(indexed.only().indices[4]) == glm::dvec4(0, 0, 1, 0.5));
  CHECK(indexed.viewer.json("/materials/0/alphaMode") == "\"BLEND\"");
  CHECK(indexed.viewer.json("/materials/0/pbrMetallicRoughness/baseColorFactor").empty());
}

TEST_CASE("glTF: materials keep their colours, their transparency and their changes") {
  const Glb glb(
      clocked(R"(Shape { geometry Box { solid FALSE } appearance Appearance { material DEF M Material {
      diffuseColor 1 0.5 0 emissiveColor 0 0 1 } } } Shape { geometry Box { } })") +
      driven("M.transparency", "Scalar", "0 1", "0 1"));
  CHECK(numbersOf(glb.viewer.numbers("/materials/0/pbrMetallicRoughness/baseColorFactor")) ==
        Numbers{1, 0.214041, 0, 1});
  CHECK(numbersOf(glb.viewer.numbers("/materials/0/emissiveFactor")) == Numbers{0, 0, 1});
  CHECK(glb.viewer.json("/materials/0/alphaMode") == "\"BLEND\"");
  CHECK(glb.viewer.json("/materials/0/doubleSided") == "true");
  CHECK(has(glb.viewer.json("/animations/0/channels/0/target"),
            "/materials/0/pbrMetallicRoughness/baseColorFactor"));
  CHECK(numbersOf(glb.viewer.sample(0, 1)) == Numbers{1, 0.214041, 0, 0.75});
  CHECK(glb.viewer.json("/materials/1/extensions").empty());
  CHECK(glb.viewer.json("/materials/1/doubleSided").empty());

  const Glb line(
      "Shape { geometry Circle2D { } appearance Appearance { material Material { emissiveColor 0 1 0 } } }");
  CHECK(line.viewer.json("/materials/0/extensions") == R"({"KHR_materials_unlit":{}})");
  CHECK(numbersOf(line.viewer.numbers("/materials/0/pbrMetallicRoughness/baseColorFactor")) ==
        Numbers{0, 1, 0, 1});
}

TEST_CASE("glTF: a CoordinateInterpolator's keys become the targets, however often it loops") {
  Glb glb(clocked("DEF T Transform { children " + triangleAround("DEF C Coordinate { }") + " }") +
              driven("C.point", "Coordinate", "0 0.33 0.61 1",
                     "0 0 0 1 0 0 0 1 0, 0 0 0 3 0 0 0 1 0, 0 0 2 1 0 0 0 1 0, 0 0 0 1 0 0 0 1 0"),
          "", {.until = 20});
  CHECK(glb.viewer.count("/meshes/0/primitives/0/targets") == 2);
  CHECK(glb.pointError("C.point", "T") < 1e-4);
  CHECK(glb.leftOut().empty());
}

TEST_CASE("glTF: many keys make sparse weights") {
  std::string keys;
  std::string values;
  for (int i = 0; i <= 40; ++i) {
    keys += fmt::format("{} ", i / 40.0);
    values += fmt::format("0 0 {} 1 {} 0 0 1 0 ", i % 7, i % 11);
  }
  Glb glb(clocked("DEF T Transform { children " + triangleAround("DEF C Coordinate { }") + " }") +
          driven("C.point", "Coordinate", keys, values));
  CHECK(has(glb.viewer.json("/accessors/" + glb.viewer.json("/animations/0/samplers/0/output")), "sparse"));
  CHECK(glb.pointError("C.point", "T") < 1e-3);
}

TEST_CASE("glTF: points that a damper moves get few targets") {
  Glb glb("DEF T Transform { children " + triangleAround("DEF C Coordinate { point [ 0 0 0 1 0 0 0 1 0 ] }") +
              " } DEF D CoordinateDamper { initialValue [ 0 0 0 1 0 0 0 1 0 ] initialDestination [ 0 0 0 1 0 "
              "0 0 1 0 ] }"
              " ROUTE D.value_changed TO C.point",
          "0.5 D.set_destination [ 0 0 1 2 0 0 0 1 0 ]\n1.5 D.set_destination [ 0 0 0 1 1 0 0 3 0 ]");
  CHECK(glb.viewer.count("/meshes/0/primitives/0/targets") <= 4);
  CHECK(glb.pointError("C.point", "T") < 2e-4);
}

TEST_CASE("glTF: a spine and a grid's heights morph too") {
  const Glb bent(clocked("Shape { geometry DEF E Extrusion { } }") +
                 driven("E.set_spine", "Coordinate", "0 1", "0 0 0 0 2 0, 0 0 0 4 2 0"));
  // Halfway it leans by 45 degrees, and its first corner is at 1 0 1 in that plane.
  CHECK(glm::distance(bent.only(2).points[0], glm::dvec3(std::sqrt(0.5), -std::sqrt(0.5), 1)) < 3e-3);
  CHECK(bent.leftOut().empty());
  CHECK(has(Glb("Shape { geometry DEF E Extrusion { } }", "1 E.set_spine [ 0 0 0, 0 1 0, 0 2 0 ]").leftOut(),
            "keeps its first spine"));

  const Glb raised("Shape { geometry DEF G ElevationGrid { xDimension 2 zDimension 2 height [ 0 0 0 0 ] } }",
                   "1 G.set_height [ 0 0 0 5 ]");
  CHECK(numbersOf(raised.only(0.99).points[3]) == Numbers{1, 0, 1});
  CHECK(numbersOf(raised.only(1).points[3]) == Numbers{1, 5, 1});
}

TEST_CASE("glTF: any node may stand anywhere") {
  std::string scene;
  for (const auto& type : standardNodes().types()) {
    if (type->isPlaceholder) continue;
    scene += fmt::format(
        "{0} {{ }} Shape {{ geometry {0} {{ }} }} Shape {{ geometry Box {{ }} appearance {0} {{ }} }}"
        "Shape {{ geometry Box {{ }} appearance Appearance {{ material {0} {{ }} }} }}"
        "Shape {{ geometry PointSet {{ coord {0} {{ }} color {0} {{ }} normal {0} {{ }} }} }}\n",
        type->name);
  }
  const Glb glb(scene, "", {.until = 0});
  CHECK(has(glb.leftOut(), "GeoElevationGrid is left out"));
  CHECK(has(glb.leftOut(), "Box is left out: it is no material"));
}

TEST_CASE("glTF: smooth normals turn with a morph") {
  const Glb glb(clocked("Shape { geometry IndexedFaceSet { creaseAngle 1 coord DEF C Coordinate { } "
                        "coordIndex [ 0 1 2 ] } }") +
                driven("C.point", "Coordinate", "0 1", "0 0 0 1 0 0 0 1 0, 0 0 0 1 0 0 0 0 -1"));
  CHECK(numbersOf(glb.only(0).normals[0]) == Numbers{0, 0, 1});
  CHECK(numbersOf(glb.only(4).normals[0]) == Numbers{0, 1, 0});
}

TEST_CASE("glTF: a segment's displacer is a morph target") {
  Glb glb(clocked(
      "DEF S HAnimSegment { coord DEF C Coordinate { point [ 0 0 0 1 0 0 0 1 0 ] } children " +
      triangleAround("USE C") +
      R"( displacers HAnimDisplacer { name "smile" weight 0.5 coordIndex [ 1 1 7 ] displacements [ 0 0 1, 0 0 3, 1 1 1 ] } })"));
  CHECK(numbersOf(glb.only().points[1]) == Numbers{1, 0, 2});
  CHECK(glb.viewer.json("/meshes/0/extras/targetNames") == R"(["smile"])");
}

TEST_CASE("glTF: a skin matches @skin") {
  const auto errorOf = [](const std::string& scene, const std::string& holder = "Figure") {
    return Glb(scene).pointError("Figure.@skin", holder);
  };
  const std::string_view upper = "skinCoordIndex [ 0 1 ] skinCoordWeight [ 1 0.25 ]";
  const std::string_view lower = "skinCoordIndex [ 1 ] skinCoordWeight [ 0.5 ]";
  // With weights that fall short of 1, pass it, or are negative, and with a joint that lists a point twice.
  CHECK(errorOf(figure(upper, lower)) < 2e-4);
  CHECK(errorOf(figure(upper, "skinCoordIndex [ 0 1 2 1 ] skinCoordWeight [ 1 0.5 -0.5 0.5 ]")) < 2e-4);
  CHECK(errorOf(figure(upper, lower,
                       "jointBindingPositions 0 1 0 jointBindingRotations 0 1 0 1 jointBindingScales 2 1 1 "
                       "skinBindingCoords Coordinate { point [ 1 0 0, 2 2 0, 0 1 1 ] }")) < 2e-4);
  CHECK(errorOf(figure(upper, lower, "",
                       "DEF Apart Transform {{ translation 0 3 0 rotation 1 0 0 1 children {} }}"),
                "Apart") < 2e-4);
  CHECK(errorOf(figure(upper, std::string(lower) + " visible FALSE")) < 2e-4);

  // On points that other joints share, displacers move along axes that no morph target has.
  const std::string displaced =
      figure(upper,
             std::string(lower) +
                 " displacers DEF D HAnimDisplacer { coordIndex [ 0 1 2 ] displacements [ 0 1 0, 0 0 1, 1 1 "
                 "0 ] }",
             "displacers HAnimDisplacer { weight 0.5 coordIndex 0 displacements 1 0 0 }") +
      driven("D.weight", "Scalar", "0 0.5 0.75 1", "0 1 0 0");
  CHECK(errorOf(displaced) < 5e-4);
  CHECK(Glb(displaced, "", {.at = 2}).only().points[2].y ==
        doctest::Approx(Glb(displaced).only(2).points[2].y).epsilon(1e-4));
}

TEST_CASE("glTF: a point may have more than four joints") {
  std::string joints;
  for (int i = 1; i <= 6; ++i)
    joints += numbered("HAnimJoint { translation 0 0 # skinCoordIndex 0 skinCoordWeight 0.1 }\n", i);
  const Glb glb("HAnimHumanoid { skinCoord DEF C Coordinate { point [ 0 0 0 1 0 0 0 1 0 ] } skin " +
                triangleAround("USE C") + " skeleton [ " + joints + " ] }");
  CHECK(!glb.viewer.json("/meshes/0/primitives/0/attributes/JOINTS_1").empty());
  CHECK(numbersOf(glb.only().points[0]) == Numbers{0, 0, 2.1});
}

TEST_CASE("glTF: a skin can be hidden, and its humanoid USEd") {
  const Glb glb(figure("skinCoordIndex [ 0 1 2 ] skinCoordWeight 1", "", "",
                       "DEF S Switch {{ whichChoice 0 children {} }}") +
                    "Transform { translation 0 0 7 children USE Figure }",
                "2 S.whichChoice -1");
  const Picture picture = glb.viewer.at(1);
  REQUIRE(picture.drawn.size() == 2);
  CHECK(numbersOf(picture.drawn[1].points[1] - picture.drawn[0].points[1]) == Numbers{0, 0, 7});
  CHECK(glb.shown(2).empty());
}

TEST_CASE("glTF: what is left out is named, once and where it is written") {
  const Glb glb(R"(PointLight { }
    DEF Sign Shape { geometry Text { } } USE Sign
    Shape { appearance Appearance { texture DEF Wood ImageTexture { } } geometry DEF Can Cylinder { } }
    Shape { geometry IndexedFaceSet { coordIndex [ 0 1 5 ] coord Coordinate { point 0 0 0 } } })",
                "1 Can.top FALSE");
  CHECK(glb.leftOut() ==
        "2: PointLight is left out\n"
        "3: Text is left out\n"
        "4: ImageTexture Wood is left out\n"
        "4: Cylinder Can keeps its first top: the changes to it are left out\n"
        "5: IndexedFaceSet names points that it does not have: those faces are left out\n");
}

TEST_CASE("glTF: names stay text, and nothing at all is still a file") {
  const Glb glb("HAnimJoint { name \"T\xFCr \\\"node\\\":-1,\" } Viewpoint { position 1 2 3 fieldOfView 1 }");
  CHECK(glb.viewer.at(0).matrices.contains("Tür \"node\":-1,"));
  CHECK(glb.origin("Viewpoint", 0) == Numbers{1, 2, 3});
  CHECK(glb.viewer.json("/cameras/0/perspective/yfov") == "1.0");
  CHECK(Glb("").viewer.count("/nodes") == 0);
}

TEST_CASE("glTF: the other formats move as they do in a run") {
  const auto glbOf = [](const char* file) {
    return Glb(load(fs::path(X3FLOW_SOURCE) / "scenes" / file), "", {.until = 4});
  };
  CHECK(glbOf("ball.x3dv").worldError("Ball") < 2e-4);
  CHECK(glbOf("flying.mm").worldError("Box3", 7) < 2e-3);
  CHECK(glbOf("wave.bvh").worldError("Elbow_end") < 2e-3);
  CHECK(glbOf("eyebrow.x3dv").pointError("Figure.@skin", "Figure") < 1e-4);
  const Glb explosion = glbOf("explosion.x3dv");
  CHECK(glm::length(explosion.only(0.52).points[0]) == doctest::Approx(2));
  CHECK(glm::length(explosion.only(1.25).points[0]) == doctest::Approx(1.2));
}

TEST_CASE("glTF: the command bakes an events file, and warns of what it leaves out") {
  const ScratchFolder folder;
  const std::string scenes = X3FLOW_SOURCE "/scenes/";
  const Outcome outcome = command({"export", scenes + "door.x3dv", "--events", scenes + "door.events",
                                   "--until", "3", "--fps", "50", "-o", folder / "door.glb"});
  CHECK(outcome.status == 0);
  CHECK(has(outcome.err, "warning: TouchSensor Open is left out"));
  const GlbViewer viewer(readFile(folder / "door.glb"));
  // An order-1 damper, one tau after the click.
  CHECK(viewer.at(1.5).matrices.at("Door")[3].x == doctest::Approx(2 * (1 - std::exp(-1))).epsilon(1e-4));
  CHECK(viewer.keyTimes(0).back() == 3);
}
