// What a renderer reads.
#include "tests/support/support.hpp"

#include <set>

namespace x3flow::test {
namespace {

std::string changesOf(World& world) {
  std::multiset<std::string> names;
  for (const Change& change : world.changes())
    names.insert(world.name(change.node) + '.' + world.fieldName(change.field));
  std::string text;
  for (const std::string& name : names) text += name + ' ';
  return text;
}

TEST_CASE("changes lists each stored field once, since it was last asked") {
  Player play(
      "DEF A PointLight { } DEF B PointLight { } DEF F BooleanFilter { } ROUTE F.inputNegate TO A.on ROUTE "
      "A.on TO B.on",
      "1 F.set_boolean TRUE\n1 B.on TRUE\n2 B.radius 3\n3 B.on TRUE\n3.5 A.on TRUE");
  CHECK(changesOf(play.to(0.875).world).empty());
  const Snapshot early = play.world.snapshot();
  CHECK(changesOf(play.to(1).world) == "A.on B.on ");
  CHECK(changesOf(play.world).empty());
  CHECK(changesOf(play.to(2.5).world) == "B.radius ");
  CHECK(changesOf(play.to(4).world) == "A.on B.on ");
  play.world.restore(early);
  CHECK(changesOf(play.world) == "A.on B.on B.radius ");
}

TEST_CASE("instances have a matrix for each path, and only those below a change move") {
  Player play(
      R"(DEF Left Transform { translation -1 0 0 children DEF Arm Transform { children DEF Hand Shape { } } }
                 DEF Right Transform { translation 1 0 0 children Switch { children [ Group { } Group { children USE Arm } ] } })",
      "1 Right.scale 2 2 2\n2 Arm.translation 0 3 0\n3 Left.removeChildren Arm");
  Instances instances(play.world);
  CHECK(instances.update());
  REQUIRE(instances.all().size() == 7);
  CHECK(instances.all()[5].node == play.world.node("Arm"));
  CHECK(instances.all()[5].parent == 4);
  CHECK(instances.all()[5].choice == 1);
  const auto movedBy = [&](double time) {
    play.to(time);
    CHECK(!instances.update());
    return std::vector(instances.moved().begin(), instances.moved().end());
  };
  CHECK(movedBy(0.875).empty());
  const Snapshot early = play.world.snapshot();
  CHECK(movedBy(1) == std::vector<std::uint32_t>{3, 4, 5, 6});
  CHECK(movedBy(2.5) == std::vector<std::uint32_t>{1, 2, 5, 6});
  CHECK(Numbers(Value::of(instances.matrices()[6])) ==
        Numbers{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 6, 0, 1});
  play.to(3);
  CHECK(instances.update());
  CHECK(instances.all().size() == 5);
  play.world.restore(early);
  CHECK(instances.update());
  CHECK(instances.matrices()[6][13] == 0);
}

TEST_CASE("instances refuse exponentially many paths") {
  std::string scene = "DEF G0 Shape { }";
  for (int i = 1; i <= 40; ++i) scene += numbered(" DEF G# Group { children [ USE G@ USE G@ ] }", i);
  World world(sceneOf(scene));
  CHECK_THROWS_WITH(Instances(world, 1000).update(), "USE gives the scene more than 1000 paths");
}

TEST_CASE("the palette, weights and displacers give a GPU the same skin") {
  Player play(load(X3FLOW_SOURCE "/scenes/eyebrow.x3dv"),
              "0 Root.skinCoordWeight 1 0.25 0.5\n0 Root.translation 1 0 0");
  play.to(2);
  CHECK(play.text("Figure.@paletteJoints") + play.text("Figure.@displacers") ==
        "[USE Root USE Skull][USE Brow]");
  CHECK(play.text("Figure.@displacerJoints") + play.text("Figure.@displacerWeights") == "[1][1]");
  const std::vector<double> palette = play["Figure.@palette"].all;
  const std::vector<double> joints = play["Figure.@vertexJoints"].all;
  const std::vector<double> weights = play["Figure.@vertexWeights"].all;
  const std::vector<double> rest = play["Skin.point"].all;
  REQUIRE(weights.size() == 4 * 7);
  Numbers skin;
  skin.all.resize(rest.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double* m = &palette[16 * static_cast<std::size_t>(joints[i])];
    const double* p = &rest[i / 4 * 3];
    for (int row = 0; row < 3; ++row)
      skin.all[i / 4 * 3 + row] +=
          weights[i] * (m[row] * p[0] + m[4 + row] * p[1] + m[8 + row] * p[2] + m[12 + row]);
  }
  for (const auto& [vertex, lift] : {std::pair(4, 0.005), {5, 0.01}, {6, 0.005}}) {
    for (int row = 0; row < 3; ++row) skin.all[3 * vertex + row] += palette[16 + 4 + row] * lift;
  }
  CHECK(skin == play["Figure.@skin"]);
}

TEST_CASE("changes lists what an edit, or the undoing of one, has changed") {
  World world(sceneOf("DEF G Group { children DEF A PointLight { } } DEF B PointLight { }"));
  const Snapshot start = world.snapshot();
  world.addRoute(world.field("A.on"), world.field("B.on"));
  world.send(world.field<bool>("A.on"), false);
  world.step(0);
  CHECK(changesOf(world) == "A.on B.on ");
  world.restore(start);
  CHECK(changesOf(world) == "A.on B.on ");
  world.removeNode(world.node("A"));
  CHECK(has(changesOf(world), "G.children"));
}

}  // namespace
}  // namespace x3flow::test
