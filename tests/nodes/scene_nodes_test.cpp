// The catalogue, event utilities, binding stacks, grouping and world matrices.
#include "tests/support/support.hpp"

#include <set>

namespace x3flow::test {
namespace {

TEST_CASE("every standard node loads with every field at its default") {
  std::string scene;
  for (const NodeDescription& node : describeNodes()) {
    scene += node.name + " {";
    std::set<std::string> names;
    for (const FieldDescription& field : node.fields) {
      CHECK(names.insert(field.name).second);
      if (isAuthored(field.access))
        appendClassic(scene.append(" " + field.name + " "), field.initial, nullptr);
    }
    scene += " }\n";
  }
  CHECK(describeNodes().size() == 260 + 6);
  CHECK(warningsOf(sceneOf(scene)).empty());
}

TEST_CASE("older files keep their field names and defaults") {
  Player play(
      "#VRML V2.0 utf8\nDEF S Switch { choice DEF G Group { } } DEF C Collision { collide FALSE } DEF N "
      "NavigationInfo { }");
  CHECK(play.text("S.children") == "[USE G]");
  CHECK(play.text("C.enabled") == "FALSE");
  CHECK(play.text("N.type") == R"(["WALK" "ANY"])");
  CHECK(Player("DEF N NavigationInfo { }").text("N.type") == R"(["EXAMINE" "ANY"])");
}

TEST_CASE("a filter splits booleans, and triggers answer either value") {
  const std::string_view scene = R"(
    DEF F BooleanFilter { } DEF I IntegerTrigger { integerKey 4 } DEF T TimeTrigger { } DEF B BooleanTrigger { }
    ROUTE F.inputFalse TO I.set_boolean  ROUTE F.inputNegate TO T.set_boolean  ROUTE T.triggerTime TO B.set_triggerTime)";
  const auto sends = [&](std::string_view field) {
    return Player(scene, "0 F.set_boolean TRUE\n1 F.set_boolean FALSE").sends(field, 2);
  };
  CHECK(sends("F.inputTrue") == "0=TRUE");
  CHECK(sends("F.inputFalse") == "1=FALSE");
  CHECK(sends("F.inputNegate") == "0=FALSE 1=TRUE");
  CHECK(sends("I.triggerValue") == "1=4");
  CHECK(sends("T.triggerTime") == "0=0 1=1");
  CHECK(sends("B.triggerTrue") == "0=TRUE 1=TRUE");
}

TEST_CASE("a toggle takes its two inputs in the order in which they came") {
  const std::string_view scene = "DEF T BooleanToggle { }";
  CHECK(Player(scene, "0 T.set_boolean TRUE\n0 T.toggle TRUE").sends("T.toggle", 0) == "0=TRUE");
  CHECK(Player(scene, "0 T.toggle TRUE\n0 T.set_boolean TRUE\n1 T.set_boolean FALSE").sends("T.toggle", 1) ==
        "0=FALSE");
}

TEST_CASE("each kind of bindable has its own stack, and the last ROUTE binds last") {
  Player play(
      R"(DEF A Viewpoint { } DEF B OrthoViewpoint { } DEF C Viewpoint { } DEF Sky Background { } DEF Go BooleanFilter { }
                 ROUTE Go.inputTrue TO C.set_bind  ROUTE Go.inputTrue TO B.set_bind)",
      "1 Go.set_boolean TRUE\n2 B.set_bind FALSE");
  play.to(1);
  CHECK(play.text("A.isBound") + play.text("B.isBound") + play.text("Sky.isBound") == "FALSETRUETRUE");
  CHECK(play.sends("C.isBound", 3) == "2=TRUE");
}

TEST_CASE("a viewpoint that binds another when it is bound gives way") {
  Player play(
      "DEF A Viewpoint { } DEF B Viewpoint { } DEF F BooleanFilter { } ROUTE A.isBound TO F.set_boolean "
      "ROUTE F.inputTrue TO B.set_bind");
  CHECK(play.sends("A.isBound", 1) == "0=TRUE 0.125=FALSE");
  CHECK(play.text("B.isBound") == "TRUE");
}

TEST_CASE("a PROTO's first node can be bound at load, and its others cannot") {
  Player play(
      "PROTO Hidden [ ] { Group { } DEF V Viewpoint { } } PROTO Shown [ ] { DEF V Viewpoint { } }"
      "DEF H Hidden { } DEF S Shown { } DEF Last Viewpoint { }");
  play.to(0);
  CHECK(play.text("H/V.isBound") + play.text("S/V.isBound") + play.text("Last.isBound") == "FALSETRUEFALSE");
}

TEST_CASE("addChildren skips what is there, and removeChildren what is not") {
  const std::string nodes = "DEF G Group { children DEF A Group { } } DEF B Group { } DEF C Group { } ";
  const std::string_view expected = "1=[USE A USE B] 2=[USE B]";
  CHECK(Player(nodes, "1 G.addChildren [ USE B USE A USE B ]\n2 G.removeChildren [ A C ]")
            .sends("G.children", 3) == expected);
  Player routed(nodes +
                    "DEF S Script { outputOnly MFNode add outputOnly MFNode drop } ROUTE S.add TO "
                    "G.addChildren ROUTE S.drop TO G.removeChildren",
                "1 S.add [ B A ]\n2 S.drop [ A C ]");
  CHECK(routed.sends("G.children", 3) == expected);
}

TEST_CASE("a geometry's set_ input changes the field of that name") {
  CHECK(Player("DEF E Extrusion { }", "0 E.set_spine [ 1 2 3 ]").to(0)["E.spine"] == Numbers{1, 2, 3});
}

Numbers positionOf(Player& play, std::string_view field) {
  const std::vector<double> matrix = play[field].all;
  return {matrix[12], matrix[13], matrix[14]};
}

TEST_CASE("a world matrix is T C R SR S -SR -C, under each ancestor's") {
  Player play(R"(Transform { translation 0 0 5 children DEF T Transform {
    translation 1 0 0 center 1 0 0 rotation 0 0 1 1.5707963 scale 2 1 1 scaleOrientation 0 0 1 1.5707963 } })");
  // The scale lies along y, which the rotation then takes to -x.
  CHECK(play["T.@world"] == Numbers{0, 1, 0, 0, -2, 0, 0, 0, 0, 0, 1, 0, 2, -1, 5, 1});
}

TEST_CASE("a world matrix follows events and the node's first path as it changes") {
  Player play(
      R"(DEF A Transform { translation 1 0 0 children DEF Leaf Shape { } } DEF B Transform { translation 0 2 0 children USE Leaf })",
      "1 A.translation 3 0 0\n2 A.removeChildren Leaf\n3 B.addChildren B");
  CHECK(positionOf(play.to(0), "Leaf.@world") == Numbers{1, 0, 0});
  CHECK(positionOf(play.to(1), "Leaf.@world") == Numbers{3, 0, 0});
  CHECK(positionOf(play.to(2), "Leaf.@world") == Numbers{0, 2, 0});
  CHECK(positionOf(play.to(3), "Leaf.@world") == Numbers{0, 2, 0});
}

TEST_CASE("a watched world matrix has an event only when it changes") {
  Player play("DEF A Transform { children DEF B Group { } }", "1 A.scale 1 1 1\n2 A.scale 2 1 1");
  CHECK(play.sends("B.@world", 3) == "0=1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 2=2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1");
}

TEST_CASE("a graph with 2^40 paths is not walked path by path") {
  std::string scene = "DEF T0 Transform { translation 1 0 0 }\n";
  for (int i = 1; i <= 40; ++i)
    scene += numbered("DEF T# Transform { translation 1 0 0 children [ USE T@ USE T@ ] }\n", i);
  Player play(
      "PROTO P [ field MFNode kept [ ] field MFNode shown [ ] ] { Group { children IS shown } } P { kept [" +
      scene + "] shown USE T40 }");
  CHECK(positionOf(play, "T0.@world") == Numbers{41, 0, 0});
}

}  // namespace
}  // namespace x3flow::test
