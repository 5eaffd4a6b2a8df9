#include <x3flow/ports.hpp>

namespace x3flow {

Tick::Tick(Cascade& cascade, const Family& family, const Job& job, std::uint32_t laneOfBlock)
    : cascade_(cascade),
      family_(family),
      lane_(job.block * blockLanes + laneOfBlock),
      events_(cascade.eventsOf(job, laneOfBlock)) {
  for (const Arrival event : events_) {
    // An event at an output is the host playing it.
    const PortInfo& port = family.behaviour->ports[event->port];
    if (!sends(port.access) || port.options.guarded) continue;
    const Column& column = family.columns[event->port];
    cascade.accept(*event, column);
    cascade.send(column.at(event->lane).slot);
  }
}

void Ports::describe(const PortInfo& port) { described_->push_back(port); }

}  // namespace x3flow
