// Runs C++ in place of a scene's Script.
#include <x3flow/host_nodes.hpp>
#include <x3flow/x3flow.hpp>

#include <iostream>

namespace {

constexpr const char* sceneText = R"(#X3D V4.0 utf8
DEF Knocker TouchSensor { }
DEF Lock Script {
  inputOnly SFTime knock
  initializeOnly SFInt32 needed 3
  outputOnly SFBool open
  url "ecmascript: var n = 0; function knock() { if (++n == needed) open = true; }"
}
DEF Light PointLight { on FALSE }
ROUTE Knocker.touchTime TO Lock.knock
ROUTE Lock.open TO Light.on
)";

struct Lock {
  x3flow::In<double> knock;
  x3flow::Init<std::int32_t> needed;
  x3flow::Out<bool> open;
  int knocks = 0;

  void declare(x3flow::Ports& port) {
    port("knock", knock);
    port("needed", needed);
    port("open", open);
  }
  void react(x3flow::Tick& /*tick*/) {
    if (knock.last() && ++knocks == *needed) open.send(true);
  }
};

}  // namespace

int main() try {
  const auto types = std::make_shared<x3flow::NodeTypes>();
  types->attach("Lock", Lock());
  x3flow::World world(x3flow::loadText(sceneText, "lock.x3dv", {.nodeTypes = types}));
  world.watch(world.field("Light.on"));

  const x3flow::NodeId knocker = world.node("Knocker");
  for (int second = 0; second < 5; ++second) {
    world.act(x3flow::Touch{knocker, x3flow::Touch::Action::press});
    world.act(x3flow::Touch{knocker, x3flow::Touch::Action::release});
    world.step(second);
    if (!world.events().empty()) std::cout << second << " s: open after " << second + 1 << " knocks\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
