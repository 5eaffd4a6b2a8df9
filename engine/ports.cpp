#include <x3flow/ports.hpp>

namespace x3flow {

void Tick::storeEvents() const {
  for (const Arrival event : events_) {
    // An event at an output is the host playing it.
    const PortInfo& port = family_.behaviour->ports[event->port];
    if (!sends(port.access) || port.options.guarded) continue;
    const Column& column = family_.columns[event->port];
    cascade_.accept(*event, column);
    cascade_.send(column.at(event->lane).slot);
  }
}

void Ports::describe(const PortInfo& port) { described_->push_back(port); }

}  // namespace x3flow
