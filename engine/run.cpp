#include "engine/run.hpp"

namespace x3flow {

Run::Run(Scene played, const WorldOptions& options)
    : scene(std::move(played)),
      cascade(*scene.program(), options.origin),
      derivers(fields, options.threads) {}

bool Run::beginFrame(double time) {
  const Stamp lastStamp = fields.stamp();
  deliveries_.clear();
  watches.beginFrame();
  cascade.begin(time);
  if (fields.stamp() < lastStamp) fields.invalidate();
  return fields.stamp() > lastStamp;
}

void Run::deliver(FieldRef field, const Inlet& inlet, Value value, bool isSensed) {
  deliveries_.push_back({field, &inlet, isSensed});
  fields.deliver(inlet, std::move(value));
  for (const Inlet::Receiver& receiver : inlet.receivers) {
    if (!receiver.address) watches.noteWritten(receiver.field);
  }
}

void Run::emit(FieldRef output, Value value) {
  if (value.isFinite()) {
    deliver(output, fields.inlet(output), std::move(value), true);
  } else {
    cascade.reportOverflow(output);
  }
}

Value Run::delivered(FieldRef field) const {
  return cascade.state().store.read(fields.privateSpots().at(field.key()).cell, graph().info(field).type);
}

Value Run::sent(FieldRef source) const {
  const Program& program = cascade.program();
  return cascade.state().store.read(program.outletAt(program.senderOf(source).value()).cell,
                                    graph().info(source).type);
}

void Run::forgetFrame() {
  deliveries_.clear();
  cascade.forgetFrame();
  watches.resume();
}

}  // namespace x3flow
