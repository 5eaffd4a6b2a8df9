#include "tests/support/support.hpp"

#include <thread>

namespace x3flow::test {
namespace {

TEST_CASE("worlds on several threads share a scene and a snapshot, and give the same bits") {
  // Nothing has run in this scene, so the threads race to build what its worlds share.
  const Scene scene = load(X3FLOW_SOURCE "/tests/fuzz/everything.x3dv");
  const Snapshot start = World(scene).snapshot();
  const auto traceOf = [&] {
    World world(scene);
    world.restore(start);
    Timeline timeline = Timeline::read(X3FLOW_SOURCE "/tests/fuzz/everything.events", world, 8);
    for (const char* pattern : {"*.*", "*.@*"}) {
      for (const AnyField field : world.fields(pattern)) world.watch(field);
    }
    Instances instances(world);
    std::string text;
    for (int frame = 0; frame < 40; ++frame) {
      if (frame == 20) world.addNode("ProximitySensor", "", {{"size", Value::of(Vec3f{99, 99, 99})}});
      timeline.play(world, frame / 8.0);
      world.step(frame / 8.0);
      instances.update();
      for (const Event& event : world.events()) appendJson(text, event.value, &world.scene());
      text += std::to_string(world.changes().size() + instances.moved().size());
    }
    return text;
  };
  std::array<std::string, 4> traces;
  {
    std::vector<std::jthread> threads;
    threads.reserve(traces.size());
    for (std::string& trace : traces) threads.emplace_back([&] { trace = traceOf(); });
  }
  const std::string alone = traceOf();
  CHECK(alone.size() > 10000);
  for (const std::string& trace : traces) CHECK(trace == alone);
}

}  // namespace
}  // namespace x3flow::test
