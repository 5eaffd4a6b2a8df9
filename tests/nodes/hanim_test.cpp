#include "tests/support/support.hpp"

#include <fmt/core.h>

#include <cmath>

namespace x3flow::test {
namespace {

constexpr std::string_view arm = R"(
  DEF Man HAnimHumanoid { translation 9 9 9
    skinCoord DEF Points Coordinate { point [ 1 0 0, 3 0 0, 3 0 0, 7 7 7 ] }
    skinNormal Normal { vector [ 1 0 0, 1 0 0, 1 0 0 ] }
    skeleton DEF Shoulder HAnimJoint { skinCoordIndex [ 0 2 ] skinCoordWeight [ 1 0.5 ]
      children DEF Elbow HAnimJoint { center 2 0 0 skinCoordIndex [ 1 2 ] skinCoordWeight [ 1 0.5 ] } } })";
constexpr std::string_view bend = "1 Shoulder.rotation 0 0 1 1.5707963\n1 Elbow.rotation 0 0 1 1.5707963\n";

TEST_CASE("a skin follows its chain of joints in the humanoid's own coordinates") {
  Player play(arm, bend);
  CHECK(play.to(0).text("Man.@skin") == "[1 0 0, 3 0 0, 3 0 0, 7 7 7]");
  CHECK(play.to(1)["Man.@skin"] == Numbers{0, 1, 0, -1, 2, 0, -0.5, 2.5, 0, 7, 7, 7});
  CHECK(play["Man.@normals"] == Numbers{0, 1, 0, -1, 0, 0, -std::sqrt(0.5), std::sqrt(0.5), 0});
  CHECK(play.text("Points.point") == "[1 0 0, 3 0 0, 3 0 0, 7 7 7]");
}

TEST_CASE("a skin follows changes to its rest points and its weights") {
  Player play(arm, std::string(bend) +
                       "2 Points.point [ 5 0 0, 2 0 0, 0 0 0, 0 0 0 ]\n3 Points.point [ 4 0 0 ]\n4 "
                       "Shoulder.skinCoordWeight 0.25");
  CHECK(play.to(1)["Man.@skin"].all[1] == doctest::Approx(1));
  CHECK(play.to(2)["Man.@skin"] == Numbers{0, 5, 0, 0, 2, 0, 1, 1, 0, 0, 0, 0});
  CHECK(play.to(3)["Man.@skin"] == Numbers{0, 4, 0});
  CHECK(play.to(4)["Man.@skin"] == Numbers{3, 1, 0});
}

TEST_CASE("normals go by the inverse transpose") {
  Player play(
      R"(DEF Man HAnimHumanoid { skinCoord Coordinate { point 0 0 0 } skinNormal Normal { vector 0.6 0.8 0 }
                 skeleton HAnimJoint { scale 0.45 0.8 1 skinCoordIndex 0 skinCoordWeight 1 } })");
  CHECK(play["Man.@normals"] == Numbers{0.8, 0.6, 0});
}

TEST_CASE("a binding pose is applied before the joint's matrix, unless the skeleton is said to be BASIC") {
  const auto skinOf = [](std::string_view configuration) {
    return Player(fmt::format(
        R"(DEF Man HAnimHumanoid {{ {} jointBindingPositions [ 0 0 0, -1 0 0 ] jointBindingScales 2 2 2
      skinCoord Coordinate {{ point 1 0 0 }} skinBindingCoords Coordinate {{ point 3 0 0 }}
      skeleton DEF A HAnimJoint {{ children DEF B HAnimJoint {{ rotation 0 0 1 1.5707963 skinCoordIndex 0 skinCoordWeight 1 }} }}
      joints [ USE A USE B ] }})",
        configuration))["Man.@skin"];
  };
  CHECK(skinOf(R"(skeletalConfiguration "GLTF")") == Numbers{0, 5, 0});
  CHECK(skinOf("") == Numbers{0, 5, 0});
  CHECK(skinOf(R"(skeletalConfiguration "BASIC")") == Numbers{0, 1, 0});
}

TEST_CASE("a segment's displacers add up in its own coordinates, and do not accumulate") {
  Player play(
      R"(HAnimJoint { rotation 0 0 1 1 children DEF Face HAnimSegment { coord Coordinate { point [ 0 0 0, 1 0 0 ] }
      displacers [ DEF D HAnimDisplacer { coordIndex 1 displacements 0 4 0 } HAnimDisplacer { weight -1 coordIndex 1 displacements 1 0 1 } ] } }
    DEF T TimeSensor { loop TRUE cycleInterval 4 } DEF W ScalarInterpolator { key [ 0 1 ] keyValue [ 0 1 ] }
    ROUTE T.fraction_changed TO W.set_fraction  ROUTE W.value_changed TO D.weight)");
  CHECK(play.to(1)["Face.@points"] == Numbers{0, 0, 0, 0, 1, -1});
  CHECK(play.to(3)["Face.@points"] == Numbers{0, 0, 0, 0, 3, -1});
}

TEST_CASE("reference lists are no path for a world matrix") {
  Player play(
      "HAnimHumanoid { joints DEF B HAnimJoint { } skeleton HAnimJoint { translation 0 2 0 children USE B } "
      "}");
  CHECK(play["B.@world"].all[13] == 2);
}

TEST_CASE(
    "every vector target skins the same, whether or not the vertices are in the order of their joints") {
  constexpr int joints = 20;
  constexpr int vertices = 403;
  for (const bool shuffled : {false, true}) {
    const auto jointOf = [&](int vertex) {
      return shuffled ? vertex * 7 % joints : vertex * joints / vertices;
    };
    std::string points;
    std::array<std::string, joints> indices;
    Numbers expected;
    for (int vertex = 0; vertex < vertices; ++vertex) {
      points += fmt::format("{} 1 0,", vertex);
      indices[jointOf(vertex)] += fmt::format("{} ", vertex);
      expected.all.insert(expected.all.end(),
                          {1.0 * vertex, vertex % 50 == 2 ? 2.5 : 1.5, 0.5 * jointOf(vertex)});
    }
    std::string scene = "DEF Man HAnimHumanoid { skinCoord Coordinate { point [" + points +
                        "] } displacers HAnimDisplacer { weight 0.25 coordIndex [ 402 2 52 102 152 202 252 "
                        "302 352 ] displacements [" +
                        repeated("0 4 0,", 9) + "] } skeleton [";
    for (int joint = 0; joint < joints; ++joint) {
      scene += fmt::format(
          "HAnimJoint {{ translation 0 0 {} scale 1 2 1 skinCoordIndex [ {} ] skinCoordWeight 0.5 }}", joint,
          indices[joint]);
    }
    onEveryVectorTarget([&] { CHECK(Player(scene + "] }")["Man.@skin"] == expected); });
  }
}

TEST_CASE("a skin's tables and those of changes() are shared apart, whichever is asked for first") {
  for (const bool skinFirst : {false, true}) {
    Player play(R"(DEF Man HAnimHumanoid { skinCoord Coordinate { point 1 0 0 }
      skeleton DEF J HAnimJoint { skinCoordIndex 0 skinCoordWeight 1 } })",
                "1 J.translation 0 2 0");
    if (skinFirst) CHECK(play["Man.@skin"] == Numbers{1, 0, 0});
    play.world.changes();
    CHECK(play.to(1)["Man.@skin"] == Numbers{1, 2, 0});
    CHECK(play.world.changes().size() == 1);
  }
}

TEST_CASE("indices outside the skin are warned of and ignored") {
  const Scene scene = sceneOf(R"(DEF Man HAnimHumanoid { skinCoord Coordinate { point 1 0 0 }
    skeleton DEF J HAnimJoint { translation 1 0 0 skinCoordIndex [ -1 0 99 ] skinCoordWeight [ 1 1 1 ]
      displacers DEF D HAnimDisplacer { weight 1 coordIndex [ 5 0 0 ] displacements [ 9 9 9, 0 1 0 ] } } })");
  CHECK(has(warningsOf(scene), "J has -1 in skinCoordIndex"));
  CHECK(has(warningsOf(scene), "D has 5 in coordIndex"));
  CHECK(Player(scene)["Man.@skin"] == Numbers{2, 1, 0});
}

}  // namespace
}  // namespace x3flow::test
