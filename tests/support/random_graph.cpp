#include "tests/support/random_graph.hpp"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <random>
#include <set>

namespace x3flow::test {
namespace {

using Kind = RandomGraph::Kind;
using Spelling = RandomGraph::Spelling;

struct Interface {
  std::string_view type, input, output;
  bool takesFlags, sendsFlags;
};

const Interface& interfaceOf(Kind kind) {
  static const std::array<Interface, 5> all{
      {{"PointLight", "intensity", "intensity", false, false},
       {"ScalarInterpolator", "set_fraction", "value_changed", false, false},
       {"BooleanSequencer", "set_fraction", "value_changed", false, true},
       {"PointLight", "on", "on", true, true},
       {"BooleanToggle", "set_boolean", "toggle", true, true}}};
  return all[static_cast<std::size_t>(kind)];
}

/// Names, and values with commas between their parts, which every encoding takes.
std::vector<std::pair<std::string_view, std::string>> fieldsOf(const RandomGraph::Node& node) {
  switch (node.kind) {
    case Kind::number: return {{"intensity", fmt::format("{}", node.a)}};
    case Kind::ramp: return {{"key", "0,1"}, {"keyValue", fmt::format("{},{}", node.a, node.b)}};
    case Kind::steps: return {{"key", "0,0.5"}, {"keyValue", "false,true"}};
    case Kind::flag: return {{"on", "false"}};
    case Kind::toggle: break;
  }
  return {};
}

struct Syntax {
  std::string_view head, openNode, field, closeNode, route, tail;
};

constexpr std::array<Syntax, 4> syntaxes{{
    {"#X3D V4.0 utf8\n", "DEF N{1} {0} {{", " {} [{}]", "}\n", "ROUTE N{}.{} TO N{}.{}\n", ""},
    {"<X3D><Scene>\n", "<{} DEF='N{}'", " {}='{}'", "/>\n",
     "<ROUTE fromNode='N{}' fromField='{}' toNode='N{}' toField='{}'/>\n", "</Scene></X3D>"},
    {R"({"X3D":{"Scene":{"-children":[)", R"({{"{}":{{"@DEF":"N{}")", R"(,"@{}":[{}])", "}},\n",
     R"({{"ROUTE":{{"@fromNode":"N{}","@fromField":"{}","@toNode":"N{}","@toField":"{}"}}}},)", "{}]}}}"},
    {"#VRML V2.0 utf8\nPROTO Whole [ ] {\n", "DEF N{1} {0} {{", " {} [{}]", "}\n", "ROUTE N{}.{} TO N{}.{}\n",
     "} Whole { } DEF All Whole { }"},
}};

float numberOf(const Value& value) {
  return value.type() == FieldType::SFBool ? (value.as<bool>() ? 1.0F : 0.0F) : value.as<float>();
}

}  // namespace

RandomGraph::RandomGraph(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t count) { return random() % count; };
  const auto eighth = [&] { return static_cast<float>(below(9)) / 8; };
  // Large graphs fill several blocks; those without backward ROUTEs keep them off the path for cycles.
  const std::size_t count = 1 + below(below(2) == 0 ? 8 : 120);
  const bool mayLoop = below(3) != 0;
  const std::size_t kinds = below(2) == 0 ? 2 : 5;
  for (std::size_t i = 0; i < count; ++i) {
    const auto kind = Kind(below(kinds));
    const float a = eighth();
    nodes.push_back({kind, a, a + static_cast<float>(below(3)) - 1});
  }
  for (std::size_t i = below(3 * count + 1); i > 0; --i) {
    Route route{below(below(2) == 0 ? count : std::min<std::size_t>(count, 3)), below(count)};
    if (!mayLoop && route.from >= route.to) continue;
    if (interfaceOf(nodes[route.from].kind).sendsFlags == interfaceOf(nodes[route.to].kind).takesFlags)
      routes.push_back(route);
  }
  events.resize(8);
  for (std::vector<HostEvent>& frame : events) {
    std::set<std::size_t> chosen;
    for (std::size_t i = below(5); i > 0; --i) {
      const std::size_t node = below(below(2) == 0 ? count : std::min<std::size_t>(count, 3));
      const float value = interfaceOf(nodes[node].kind).takesFlags ? static_cast<float>(below(2)) : eighth();
      if (chosen.insert(node).second) frame.push_back({node, value});
    }
  }
}

std::string RandomGraph::text(Spelling spelling) const {
  const Syntax& syntax = syntaxes[static_cast<std::size_t>(spelling)];
  std::string text(syntax.head);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    text += fmt::format(fmt::runtime(syntax.openNode), interfaceOf(nodes[i].kind).type, i);
    for (const auto& [name, value] : fieldsOf(nodes[i]))
      text += fmt::format(fmt::runtime(syntax.field), name, value);
    text += syntax.closeNode;
  }
  for (const auto [from, to] : routes) {
    text += fmt::format(fmt::runtime(syntax.route), from, interfaceOf(nodes[from].kind).output, to,
                        interfaceOf(nodes[to].kind).input);
  }
  return text.append(syntax.tail);
}

std::vector<RandomGraph::Frame> RandomGraph::run(Spelling spelling) const {
  World world(loadText(text(spelling)));
  const auto field = [&](std::size_t node, std::string_view name) {
    return world.field(fmt::format("{}N{}.{}", spelling == Spelling::inProto ? "All/" : "", node, name));
  };
  // Asked for first, so that an output's index is its node's.
  std::vector<AnyField> outputs;
  for (std::size_t i = 0; i < nodes.size(); ++i)
    world.watch(outputs.emplace_back(field(i, interfaceOf(nodes[i].kind).output)));

  std::vector<Frame> frames;
  for (const std::vector<HostEvent>& hostEvents : events) {
    for (const auto [node, value] : hostEvents) {
      const Interface& interface = interfaceOf(nodes[node].kind);
      world.send(field(node, interface.input),
                 interface.takesFlags ? Value::of(value != 0) : Value::of(value));
    }
    world.step(static_cast<double>(frames.size()));
    Frame& frame = frames.emplace_back();
    for (const Event& event : world.events())
      RC_ASSERT(frame.sent.emplace(event.field.index(), numberOf(event.value)).second);
    for (const AnyField output : outputs) frame.held.push_back(numberOf(world.value(output)));
  }
  return frames;
}

bool forAllSeeds(bool (*holds)(std::uint32_t seed)) {
  // RapidCheck reads its settings once. RC_PARAMS in the environment chooses other seeds.
  setenv("RC_PARAMS", "seed=1 max_success=200", 0);
  return rc::check([&] {
    RC_ASSERT(
        holds(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()))));
  });
}

}  // namespace x3flow::test
