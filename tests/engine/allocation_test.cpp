// A program of its own, because it replaces operator new.
#include "tests/support/support.hpp"

#include <cstdlib>

namespace {

std::size_t allocations = 0;

void* allocate(std::size_t size, std::size_t alignment) {
  ++allocations;
  return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

namespace x3flow::test {
namespace {

TEST_CASE("a warm frame allocates nothing") {
  // Timers, every kind of curve and follower, fan-in, a cycle, a binding stack, a skin and lists that are
  // passed on.
  std::string text = readFile(X3FLOW_SOURCE "/tests/fuzz/everything.x3dv");
  text.erase(text.find("ROUTE B.value_changed TO In.load"));
  World world(loadText(
      text + "DEF Copy Coordinate { } ROUTE Points.point TO Copy.point ROUTE M.value_changed TO Copy.point"));
  for (const AnyField field : world.routedFields()) world.watch(field);
  const auto weight = world.field<float>("Z.weight");
  const auto matrix = world.field<Matrix4f>("J.@world");
  const auto skin = world.field<List<Vec3f>>("Man.@skin");

  std::size_t events = 0;
  float sum = 0;
  const auto play = [&](int first, int end) {
    const std::size_t before = allocations;
    for (int frame = first; frame < end; ++frame) {
      world.send(weight, 0.5F);
      world.step(frame / 50.0);
      world.deform();
      events += world.events().size();
      sum += std::abs(world.get(matrix)[0]) + std::abs(world.get(skin).back().y);
    }
    return allocations - before;
  };
  CHECK(play(0, 500) > 0);
  CHECK(play(500, 1000) == 0);
  CHECK(events > 10000);
  CHECK(sum > 0);
}

}  // namespace
}  // namespace x3flow::test
