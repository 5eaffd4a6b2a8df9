// TimeSensor (8.4.1).
#include "nodes/standard.hpp"
#include "nodes/timers/time_dependent.hpp"

namespace x3flow {
namespace {

class TimeSensor : public TimeDependent<TimeSensor> {
 public:
  /// The first ports, which the kernel also writes.
  enum : PortIndex { fractionPort, timePort, elapsedPort };

  TimeSensor() = default;

  void declare(Ports& port) {
    port("fraction_changed", fraction_);
    port("time", time_);
    TimeDependent::declare(port);
    port("cycleTime", cycleTime_);
    port("cycleInterval", cycleInterval_, {.guarded = true});
  }

  [[nodiscard]] std::optional<double> cycleLength() const { return *cycleInterval_; }
  void progress(double time, float fraction) const {
    fraction_.send(fraction);
    time_.send(time);
  }
  void beginCycle(double time) const { cycleTime_.send(time); }

  // Only since X3D 4.0 does a running timer take a new interval.
  void receiveOwn(Arrival event, const Tick& tick) {
    const std::optional<double> interval = cycleInterval_.from(event);
    if (!interval || (isRunning() && tick.version() < 40)) return;
    cycleInterval_.send(*interval);
    if (isRunning()) changePace(*interval, tick.now());
  }

 private:
  Out<float> fraction_;
  Out<double> time_, cycleTime_;
  InOut<double> cycleInterval_;
};

/// Runs the timers that are in mid-cycle a block at a time, and leaves the others to TimeSensor::react.
class TimerKernel final : public Reactions<TimeSensor> {
 public:
  explicit TimerKernel(const Family& timers) : Reactions(timers), paces_(timers.lanes.size() / blockLanes) {}

  [[nodiscard]] std::unique_ptr<Kernel> clone() const override {
    return std::make_unique<TimerKernel>(*this);
  }

  void assign(const Kernel& clone) override {
    Reactions::assign(clone);
    paces_ = static_cast<const TimerKernel&>(clone).paces_;
  }

  void run(Cascade& cascade, List<Job> jobs) override {
    const double now = cascade.state().now;
    for (const Job& job : jobs) {
      Paces& paces = paces_[job.block];
      const LaneMask steady = paces.steadyAt(now) & job.woken & ~job.addressed;
      if (steady != 0) runSteady(cascade, job, steady);
      forEachLane(job.lanes() & ~steady, [&](std::uint32_t lane) {
        const Pace pace = react(cascade, job, lane).pace();
        paces.set(lane, cascade.mayCut() ? Pace() : pace);
      });
    }
  }

 private:
  struct Paces {
    Paces() { until.fill(-never); }

    void set(std::uint32_t lane, const Pace& pace) {
      until[lane] = pace.until;
      cycleStart[lane] = pace.cycleStart;
      interval[lane] = pace.interval;
      began[lane] = pace.began;
      earliest = *std::min_element(until.begin(), until.end());
    }

    [[nodiscard]] LaneMask steadyAt(double now) const {
      if (now < earliest) return allLanes;
      LaneMask steady = 0;
      for (std::uint32_t lane = 0; lane < blockLanes; ++lane)
        steady |= now < until[lane] ? laneBit(lane) : LaneMask{0};
      return steady;
    }

    std::array<double, blockLanes> cycleStart{}, interval{}, began{};
    double earliest = -never;
    std::array<double, blockLanes> until{};
  };

  void runSteady(Cascade& cascade, const Job& job, LaneMask lanes) const {
    const double now = cascade.state().now;
    const Paces& paces = paces_[job.block];
    const auto send = [&](PortIndex port, const auto& valueOf) {
      const Spot first = family().columns[port].at(job.block * blockLanes);
      auto* __restrict values = reinterpret_cast<decltype(valueOf(0))*>(cascade.store().at(first.cell));
      if (lanes == allLanes) {
        for (std::uint32_t lane = 0; lane < blockLanes; ++lane) values[lane] = valueOf(lane);
      } else {
        forEachLane(lanes, [&](std::uint32_t lane) { values[lane] = valueOf(lane); });
      }
      cascade.fire(first.slot / blockLanes, lanes);
    };
    send(TimeSensor::fractionPort,
         [&](std::uint32_t lane) { return fractionAt(now, paces.cycleStart[lane], paces.interval[lane]); });
    send(TimeSensor::timePort, [&](std::uint32_t /*lane*/) { return now; });
    send(TimeSensor::elapsedPort, [&](std::uint32_t lane) { return now - paces.began[lane]; });
    cascade.keepAwake(job.unit, lanes);
  }

  std::vector<Paces> paces_;
};

void checkTimer(NodeCheck& timer) {
  if (timer.get<double>("cycleInterval") < 0) {
    timer.warn(Problem::outOfRange, "cycleInterval", "has a negative cycleInterval, which counts as 0");
  }
}

}  // namespace

void addTimeSensor(Registry& registry) {
  NodeType& type = registry.at("TimeSensor");
  type.attach(behaviourOf<TimeSensor, TimerKernel>());
  type.check = checkTimer;
}

}  // namespace x3flow
