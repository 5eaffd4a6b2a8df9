#include "tests/support/support.hpp"

#include <set>

namespace x3flow::test {
namespace {

std::string animation(std::string_view behaviours, std::string_view more = "") {
  return "DEF A FrameAnimation { children [ " + repeated("Group { } ", 6) + "] behaviours [ " +
         std::string(behaviours) + " ] " + std::string(more) + " }";
}

TEST_CASE("a swing shows its turning frame once, and the last frame holds") {
  const std::string scene =
      animation("AnimationBehaviour { period 1 count 2 endingFrame 3 forwardSequenceMode FALSE }");
  CHECK(Player(scene).sends("A.frame_changed", 9) == "0=1 1=2 2=3 3=2 4=1");
  CHECK(Player(scene).sends("A.isActive", 9) == "0=TRUE 5=FALSE");
}

TEST_CASE("behaviours play in order, and a long step skips to the right frame") {
  const std::string scene = animation(
      "AnimationBehaviour { period 0.5 count 2 endingFrame 2 } AnimationBehaviour { period 0.1 "
      "beginningFrame 4 } AnimationBehaviour { }");
  CHECK(Player(scene).sends("A.whichChoice_changed", 2.125) == "0=0 0.5=1 1=0 1.5=1 2=3 2.125=4");
  World world(sceneOf(scene));
  world.step(0);
  world.step(2 + 300000.7);
  CHECK(world.get(world.field<std::int32_t>("A.frame_changed")) == 4 + 3000007 % 3);
}

TEST_CASE("set_startTime starts it again, at once or later") {
  const std::string scene = animation("AnimationBehaviour { period 1 count 1 endingFrame 2 }");
  CHECK(Player(scene, "3 A.set_startTime now").sends("A.frame_changed", 9) == "0=1 1=2 3=1 4=2");
  CHECK(Player(scene, "3 A.set_startTime 5").sends("A.isActive", 9) == "0=TRUE 2=FALSE 5=TRUE 7=FALSE");
}

TEST_CASE("a random beginning is seeded, and replaces beginningFrame in every pass") {
  const auto framesOf = [](int seed) {
    return Player(
               animation(
                   "AnimationBehaviour { period 1 beginningFrame 3 endingFrame 3 randomBeginningFrame TRUE }",
                   "seed " + std::to_string(seed)))
        .sends("A.frame_changed", 3);
  };
  std::set<std::string> seen;
  for (int seed = 0; seed < 40; ++seed) seen.insert(framesOf(seed));
  CHECK(seen == std::set<std::string>{"0=1 1=2 2=3 3=1", "0=2 1=3 2=2 3=3", "0=3"});
  CHECK(framesOf(7) == framesOf(7));
}

TEST_CASE("frames outside the list are a located error") {
  CHECK(errorOf(animation("\nAnimationBehaviour { endingFrame 7 }")) ==
        "3:22: AnimationBehaviour ends at frame 7, outside 1 to 6");
  CHECK(has(errorOf(animation("AnimationBehaviour { beginningFrame 0 }")), "begins at frame 0"));
  CHECK(has(errorOf(animation("AnimationBehaviour { beginningFrame 3 endingFrame 2 }")), "outside 3 to 6"));
  CHECK(has(errorOf(animation("")), "at least one child and one behaviour"));
}

}  // namespace
}  // namespace x3flow::test
