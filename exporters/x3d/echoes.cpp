#include "exporters/x3d/echoes.hpp"

#include <unordered_set>

namespace x3flow::x3d {
namespace {

/// Any other output sends a quantity, which is as right in the export's first frame as in the next.
bool isSignal(const FieldInfo& output) {
  if (output.type == FieldType::SFTime) return output.name != "time" && output.name != "elapsedTime";
  return output.type == FieldType::SFBool || output.type == FieldType::SFInt32;
}

bool changesAnything(const Fields& fields, const Wire& wire) {
  const NodeType& type = fields.graph().typeOf(wire.to.node);
  const FieldInfo& input = type.fields[wire.to.field];
  // Scripts and media have not run, so they have yet to answer.
  if (type.isExtensible || isStandard(type, "AudioClip") || isStandard(type, "MovieTexture")) return false;
  const bool reacts = type.behaviour != nullptr || type.isPrototype;
  if (reacts && input.type != FieldType::SFInt32) return true;
  return isAuthored(input.access) && fields.read(fields.tap(wire.from)) != fields.read(fields.tap(wire.to));
}

}  // namespace

std::vector<Route> findEchoes(const Fields& fields, const std::function<bool(FieldRef)>& sendsAtLoad) {
  const SceneGraph& graph = fields.graph();
  std::multimap<std::uint64_t, Wire> wires;
  std::unordered_set<std::uint64_t> sending;
  std::vector<FieldRef> pending;
  const auto send = [&](FieldRef output) {
    if (sending.insert(output.key()).second) pending.push_back(output);
  };
  for (const Wire& wire : graph.wires()) {
    wires.emplace(wire.from.key(), wire);
    if (graph.info(wire.from).access == Access::outputOnly && sendsAtLoad(wire.from)) send(wire.from);
  }
  const auto receive = [&](FieldRef input) {
    const NodeType& type = graph.typeOf(input.node);
    send(input);
    if (type.behaviour == nullptr || graph.info(input).access != Access::inputOnly) return;
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
      if (type.fields[field].access == Access::outputOnly) send({input.node, static_cast<FieldIndex>(field)});
    }
  };

  std::set<std::uint32_t> positions;
  while (!pending.empty()) {
    const FieldRef output = pending.back();
    pending.pop_back();
    for (auto [it, end] = wires.equal_range(output.key()); it != end; ++it) {
      const Wire& wire = it->second;
      if (graph.routes[wire.position].kind == Route::Kind::written && isSignal(graph.info(output)) &&
          changesAnything(fields, wire)) {
        positions.insert(wire.position);
      } else {
        receive(wire.to);
      }
    }
  }
  std::vector<Route> echoes;
  echoes.reserve(positions.size());
  for (const std::uint32_t position : positions) echoes.push_back(graph.routes[position]);
  return echoes;
}

}  // namespace x3flow::x3d
