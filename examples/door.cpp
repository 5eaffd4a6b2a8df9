// Opens the door of scenes/door.x3dv, which must be in the current directory.
#include <x3flow/x3flow.hpp>

#include <iostream>

int main() try {
  auto scene = x3flow::load("door.x3dv");
  x3flow::World world(scene);
  auto goal = world.field<x3flow::Vec3f>("Damper.set_destination");
  auto door = world.field<x3flow::Vec3f>("Door.translation");
  world.watch(door);
  world.send(goal, {2, 0, 0});
  for (int k = 0; k <= 60; ++k) {
    world.step(k / 60.0);
    for (const x3flow::Event& event : world.events())
      std::cout << world.time() << ' ' << brief(event.value, scene) << '\n';
  }
  float x = world.get(door).x;
  auto saved = world.snapshot();
  world.restore(saved);
  std::cout << "the door is at " << x << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
