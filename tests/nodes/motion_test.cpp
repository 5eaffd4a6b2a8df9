#include "tests/support/support.hpp"

#include <numbers>

namespace x3flow::test {
namespace {

constexpr double quarter = std::numbers::pi / 2;

/// Frame i has the joint at x = i.
std::string walker(std::string_view motion = "", std::string_view humanoid = "") {
  return R"(DEF H HAnimHumanoid { skeleton DEF J HAnimJoint { name "root" translation 0 7 0 } motions DEF M HAnimMotion {
    joints "IGNORED, root" channels "1 Xposition 1 Xposition" values [ 9 0, 9 1, 9 2, 9 3 ] frameDuration 1 )" +
         std::string(motion) + " } " + std::string(humanoid) + " }";
}

TEST_CASE("a motion steps through its frames, and stops or wraps") {
  CHECK(Player(walker()).sends("J.translation", 9) == "0=0 7 0 1=1 7 0 2=2 7 0 3=3 7 0");
  CHECK(Player(walker("loop TRUE startFrame 1 endFrame 2")).sends("M.frameIndex", 3) == "0=1 1=2 2=1 3=2");
  CHECK(Player(walker("loop TRUE")).sends("M.cycleTime", 9) == "0=0 4=4 8=8");
  CHECK(Player(walker("frameIncrement -2")).sends("M.frameIndex", 9) == "0=3 1=1 2=0");
  Player play(walker());
  CHECK(play.to(9)["M.elapsedTime"] == Numbers{3});
  CHECK(play["M.frameCount"] == Numbers{4});
}

TEST_CASE("a motion can be paused, stepped, sought and switched off") {
  CHECK(Player(walker("frameIncrement 0"), "1 M.previous TRUE\n2 M.next TRUE\n3 M.frameIndex 99")
            .sends("M.frameIndex", 9) == "1=3 2=0 3=3");
  CHECK(Player(walker("enabled FALSE"), "5 M.enabled TRUE").sends("J.translation", 6) == "5=0 7 0 6=1 7 0");
  CHECK(Player(walker("", "motionsEnabled FALSE"), "5 H.motionsEnabled TRUE").sends("J.translation", 6) ==
        "5=0 7 0 6=1 7 0");
  CHECK(Player(walker("channelsEnabled [ TRUE FALSE ]")).sends("J.translation", 6).empty());
}

constexpr std::string_view capture = R"(HIERARCHY
ROOT Left Hip
{ OFFSET 9 9 9
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Knee { OFFSET 0 0 1 CHANNELS 1 Yrotation
    End Site { OFFSET 0 0 2 } } }
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0
1 2 3 90 90 0 90
)";

TEST_CASE("a BVH file is a humanoid with a motion, whose angles compose as they are listed") {
  Player play(loadText(capture));
  // Rz Rx takes z to x, and x to y.
  const std::vector<double> end = play.to(0.5)["Knee_end.@world"].all;
  CHECK(Numbers{end[12], end[13], end[14]} == Numbers{2, 4, 3});
  CHECK(play["Knee.rotation"] == Numbers{0, 1, 0, quarter});
  CHECK(play["Left_Hip.translation"] == Numbers{1, 2, 3});
  CHECK(play.world.routedFields().size() == 4);
  CHECK_THROWS_WITH(loadText(capture.substr(0, capture.size() - 4)),
                    "scene:8:9: error: 2 frames of 7 channels do not make the 13 numbers that follow");
  CHECK_THROWS_WITH(loadText(capture.substr(0, capture.find("End"))),
                    "scene:6:5: error: expected JOINT, End Site or '}', found the end");
}

TEST_CASE("a motion keeps playing while an Inline loads") {
  ScratchFolder folder;
  folder.write("in.bvh", capture);
  Player play(
      load(folder.write("s.x3dv", "#X3D V4.0 utf8\nDEF In Inline { load FALSE url \"in.bvh\" } " + walker())),
      "0.5 In.load TRUE\n1.5 In.load FALSE");
  CHECK(play.to(1.25)["In/Knee.rotation"] == Numbers{0, 1, 0, quarter});
  CHECK(play.sends("J.translation", 9) == "2=2 7 0 3=3 7 0");
}

const std::string figure =
    R"(DEF H Humanoid { skinCoord Coordinate { point 1 0 0 } skeleton Joint { rotation 0 0 1 1.5707963
  skinCoordIndex 0 skinCoordWeight 1 displacers Displacer { coordIndex 0 displacements 1 0 0 weight 1 } } })";

TEST_CASE("the bare H-Anim names, and PROTOs with the 2001 interface, get native skinning") {
  CHECK(Player(figure).to(0)["H.@skin"] == Numbers{0, 2, 0});
  const Scene declared = sceneOf(R"(
    PROTO Humanoid [ exposedField SFString name "" exposedField SFString humanoidVersion "" exposedField MFNode skeleton [ ] exposedField SFNode skinCoord NULL ] { Group { children IS skeleton } Script { } }
    PROTO Joint [ exposedField SFVec3f center -1 0 0 exposedField SFRotation rotation 0 0 1 0 exposedField MFInt32 skinCoordIndex [ ] ] { Transform { rotation IS rotation } }
    EXTERNPROTO Displacer [ exposedField MFInt32 coordIndex exposedField MFVec3f displacements ] "absent.wrl" )" +
                                 figure);
  CHECK(warningsOf(declared).empty());
  CHECK(Player(declared).to(0)["H.@skin"] == Numbers{-1, 3, 0});
}

TEST_CASE("a robot's PROTO of the same name is expanded as written") {
  World world(sceneOf(
      R"(PROTO Joint [ exposedField SFVec3f center 0 0 0 exposedField SFRotation rotation 0 0 1 0 exposedField SFString jointType "" ]
                         { DEF Inner Transform { } } DEF J Joint { } DEF Old Humanoid { humanoidBody Site { } })"));
  CHECK(world.typeName(world.node("J/Inner")) == "Transform");
  CHECK(world.children(world.node("Old")).size() == 1);
}

TEST_CASE("a motion that one humanoid switches off goes on moving another") {
  const std::string other = R"( HAnimHumanoid { skeleton DEF K HAnimJoint { name "root" } motions USE M })";
  Player play(walker("", "motionsEnabled FALSE") + other);
  CHECK(play.to(2)["K.translation"] == Numbers{2, 0, 0});
  CHECK(play["J.translation"] == Numbers{0, 7, 0});
  CHECK(has(warningsOf(sceneOf(walker(R"(joints "IGNORED rooot")"))),
            "H has no joint named 'rooot' for this motion to move; did you mean root?"));
}

}  // namespace
}  // namespace x3flow::test
