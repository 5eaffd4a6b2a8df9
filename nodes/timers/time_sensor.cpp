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
        Tick tick(cascade, family(), job, lane);
        const Pace pace = react(tick).pace();
        paces.set(lane, cascade.mayCut() ? Pace() : pace);
      });
    }
  }

 private:
  struct Paces {
    void set(std::uint32_t lane, const Pace& pace) {
      until[lane] = pace.until;
      cycleStart[lane] = pace.cycleStart;
      interval[lane] = pace.interval;
      began[lane] = pace.began;
      setLane(paced, lane, pace.until > -never);
      earliest = std::min(earliest, pace.until > -never ? pace.until : never);
    }

    [[nodiscard]] LaneMask steadyAt(double now) {
      if (now < earliest) return paced;
      earliest = never;
      forEachLane(paced, [&](std::uint32_t lane) {
        setLane(paced, lane, now < until[lane]);
        earliest = std::min(earliest, now < until[lane] ? until[lane] : never);
      });
      return paced;
    }

    std::array<double, blockLanes> cycleStart{}, interval{}, began{};
    /// No paced lane has an earlier `until`.
    double earliest = never;
    LaneMask paced = 0;
    std::array<double, blockLanes> until{};
  };

  void runSteady(Cascade& cascade, const Job& job, LaneMask lanes) const {
    const double now = cascade.state().now;
    const Paces& paces = paces_[job.block];
    const std::uint32_t firstLane = job.block * blockLanes;
    const auto cells = [&]<class T>(PortIndex port, T /*type*/) {
      return reinterpret_cast<T*>(cascade.store().at(family().columns[port].at(firstLane).cell));
    };
    float* __restrict fractions = cells(TimeSensor::fractionPort, float{});
    double* __restrict times = cells(TimeSensor::timePort, double{});
    double* __restrict elapsed = cells(TimeSensor::elapsedPort, double{});
    const auto write = [&](std::uint32_t lane) {
      fractions[lane] = fractionAt(now, paces.cycleStart[lane], paces.interval[lane]);
      times[lane] = now;
      elapsed[lane] = now - paces.began[lane];
    };
    if (lanes == allLanes) {
      for (std::uint32_t lane = 0; lane < blockLanes; ++lane) write(lane);
    } else {
      forEachLane(lanes, write);
    }
    for (const PortIndex port : {TimeSensor::fractionPort, TimeSensor::timePort, TimeSensor::elapsedPort})
      cascade.fire(family().columns[port].at(firstLane).slot / blockLanes, lanes);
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
