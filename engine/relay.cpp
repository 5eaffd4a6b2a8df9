// A routed field with no behaviour keeps the last event that it gets, and sends that one.
#include <x3flow/detail/cascade.hpp>

namespace x3flow {
namespace {

class Relay final : public StatelessKernel<Relay> {
 public:
  explicit Relay(const Family& family) : column_(family.columns.front()) {}

  void run(Cascade& cascade, List<Job> jobs) override {
    for (const Job& job : jobs) {
      const std::uint32_t firstLane = job.block * blockLanes;
      const Cell* sources = cascade.streamedSourcesOf(job);
      // Only an event that edits a list builds on the one before.
      const LaneMask inTurn = isList(column_.type) ? job.addressed : job.addressed & job.streamed;
      forEachLane((job.streamed | job.addressed) & ~inTurn, [&](std::uint32_t lane) {
        const Cell from =
            (job.streamed & laneBit(lane)) != 0 ? sources[lane] : cascade.lastValueOf(job, lane);
        cascade.store().copy(column_.at(firstLane + lane).cell, from, column_.type);
      });
      forEachLane(inTurn, [&](std::uint32_t lane) {
        for (const Link* event : cascade.eventsOf(job, lane)) cascade.accept(*event, column_);
      });
      if (const LaneMask received = job.streamed | job.addressed; received != 0) {
        cascade.fire(column_.at(firstLane).slot / blockLanes, received);
      }
    }
  }

 private:
  Column column_;
};

}  // namespace

const Behaviour& relayOf(FieldType type) {
  static const auto relays = [] {
    std::array<Behaviour, fieldTypeCount> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].ports = {{"value", FieldType(i), Access::inputOutput}};
      all[i].makeKernel = [](const Family& family) -> std::unique_ptr<Kernel> {
        return std::make_unique<Relay>(family);
      };
    }
    return all;
  }();
  return relays[static_cast<std::size_t>(type)];
}

}  // namespace x3flow
