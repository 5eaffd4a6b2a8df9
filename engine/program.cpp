#include <x3flow/detail/program.hpp>

#include "engine/compiler.hpp"

namespace x3flow {

Program::Program(SceneGraph compiled) : graph(std::move(compiled)) { compile(*this); }

const PassingField* Program::passingField(FieldRef ref) const {
  const List<PassingField> all = passingFieldsOf(ref.node);
  const auto found =
      std::partition_point(all.begin(), all.end(), [&](const auto& it) { return it.field < ref.field; });
  return found != all.end() && found->field == ref.field ? &*found : nullptr;
}

std::optional<Address> Program::senderOf(FieldRef ref) const {
  if (const PortIndex port = graph.info(ref).port; port != noPort) {
    const NodeEntry& entry = nodes[indexOf(ref.node)];
    return entry.family != none ? std::optional(Address{entry.family, entry.lane, port}) : std::nullopt;
  }
  const PassingField* field = passingField(ref);
  return field != nullptr ? std::optional(field->address) : std::nullopt;
}

std::optional<Address> Program::addressOf(FieldRef ref) const {
  const PassingField* field = passingField(ref);
  return field != nullptr && field->isAlias ? std::nullopt : senderOf(ref);
}

FieldRef Program::fieldAt(Address address) const {
  const Family& family = families[address.family];
  const FieldRef owner = family.lanes[address.lane].owner;
  const NodeType& type = graph.typeOf(owner.node);
  return type.behaviour == family.behaviour ? FieldRef{owner.node, type.portFields[address.port].value()}
                                            : owner;
}

Spot Program::outletAt(Address address) const {
  const Spot own = spotAt(address);
  return outlets.empty() || outletOfSlot[own.slot] == none ? own : outlets[outletOfSlot[own.slot]].spot;
}

Link Program::linkTo(Address address) const {
  return {.vertex = families[address.family].lanes[address.lane].vertex,
          .lane = address.lane,
          .port = address.port};
}

}  // namespace x3flow
