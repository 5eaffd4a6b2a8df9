// Runs a Program, one timestamp at a time. docs/semantics.md has the rules.
#pragma once

#include <x3flow/detail/agenda.hpp>
#include <x3flow/detail/program.hpp>

namespace x3flow {

/// Numbers the frames, so that "sent in this frame" and "changed since" are comparisons. 0 is never.
using Stamp = std::uint32_t;

/// The kernels of one world, by family. Copies are deep.
class Kernels {
 public:
  explicit Kernels(const Program& program);
  Kernels(const Kernels& other);
  Kernels(Kernels&&) = default;
  /// From those of the same program.
  Kernels& operator=(const Kernels& other);
  Kernels& operator=(Kernels&&) = default;
  ~Kernels() = default;

  Kernel& operator[](std::uint32_t family) const { return *kernels_[family]; }

 private:
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

/// Everything that a cascade carries from one frame to the next.
struct CascadeState {
  explicit CascadeState(const Program& program);

  Store store;
  Kernels kernels;
  /// By slot.
  std::vector<Stamp> sentAt;
  Stamp stamp = 0;
  std::uint64_t frames = 0;
  double now = 0;
  /// The time of the frame before; in frame 0, of that frame.
  double before = 0;
  /// The absolute time of the load, if times in files are to be taken at their word.
  std::optional<double> origin;
  /// By unit: the lanes that run in the next frame, whatever happens.
  std::vector<LaneMask> awake;
  std::vector<std::uint32_t> awakeUnits;
  Alarms alarms;
  /// To be carried out before the next frame.
  std::vector<Reload> reloads;
};

class Cascade {
 public:
  /// Some slots of one block that have sent.
  struct Firing {
    std::uint32_t block;
    LaneMask lanes;
  };

  Cascade(const Program& program, std::optional<double> origin);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const CascadeState& state() const { return state_; }
  CascadeState& state() { return state_; }
  Store& store() { return state_.store; }

  /// A frame is begin(), a post() for each of the host's events, and run().
  void begin(double now);
  void post(Address to, Cell from, Edit edit);
  void run();
  /// Carries what has been posted since run() in the same timestamp. No output sends a second time.
  void runAgain();
  void forgetFrame() { firings_.clear(); }
  /// What the last frame sent.
  [[nodiscard]] List<Firing> firings() const { return firings_; }
  /// Ports that were about to send NaN or infinity, each once.
  [[nodiscard]] const std::vector<FieldRef>& overflows() const { return overflows_; }

  // For kernels.

  /// Whether what is sent now may be cut, so that its node has to say it again in the next frame.
  [[nodiscard]] bool mayCut() const { return inCycle_ || isAgain_; }
  /// Announces slots whose cells hold new values. They must not have sent in this frame.
  void fire(std::uint32_t block, LaneMask lanes);
  /// Receivers read the cell when their turn comes, so a second send only replaces the value.
  void send(Slot slot) {
    if (std::exchange(state_.sentAt[slot], state_.stamp) != state_.stamp || inCycle_)
      announce(slot / blockLanes, laneBit(slot));
  }
  /// Stores an event in a port.
  void accept(const Link& event, const Column& column);
  /// The events of one of a job's lanes, in order. Valid until the next call.
  List<const Link*> eventsOf(const Job& job, std::uint32_t lane);
  /// Where the value of the last of those lies. The lane must have events, and none of them streamed.
  [[nodiscard]] Cell lastValueOf(const Job& job, std::uint32_t lane) const {
    const Arrival* arrival = &arrivals_[lastArrival_[job.unit * blockLanes + lane]];
    const Link* last = arrival->link;
    while (arrival->previous != none) {
      arrival = &arrivals_[arrival->previous];
      if (arrival->link->order > last->order) last = arrival->link;
    }
    return last->from;
  }
  /// By lane: where the events of its streamed port lie.
  [[nodiscard]] const Cell* streamedSourcesOf(const Job& job) const {
    return &program_.streamCells[std::size_t{job.unit} * blockLanes];
  }
  void keepAwake(std::uint32_t unit, LaneMask lanes) {
    if (state_.awake[unit] == 0) state_.awakeUnits.push_back(unit);
    state_.awake[unit] |= lanes;
  }
  void reportOverflow(FieldRef field);
  /// In a catch block. The frame goes on, and throwFailure() then throws Error for the first.
  void reportFailure(NodeId node);
  void throwFailure() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  struct Pending {
    LaneMask streamed = 0;
    LaneMask addressed = 0;
    LaneMask woken = 0;
  };
  /// The events of one vertex make a list, newest first.
  struct Arrival {
    const Link* link;
    std::uint32_t previous;
  };

  void wake(std::uint32_t unit, LaneMask lanes);
  void arrive(const Link& link);
  const Link* streamedEventOf(const Job& job, std::uint32_t lane);
  List<const Link*> severalEventsOf(const Job& job, std::uint32_t lane);
  void announce(std::uint32_t block, LaneMask lanes);
  void propagate(std::uint32_t block, LaneMask lanes);
  void runSpent(std::uint32_t family);
  void runCycle(const Batch& cycle);
  void reactInCycle(const Batch& cycle, const Job& job);
  void leaveCycle(Slot slot);
  void renumberStamps();

  const Program& program_;
  CascadeState state_;

  // The rest is scratch for one frame, and keeps its capacity.
  DirtySet dirty_;
  std::vector<Pending> pending_;
  std::vector<std::uint32_t> lastArrival_;
  std::vector<Arrival> arrivals_;
  std::vector<Link> posted_;
  std::vector<Job> jobs_;
  std::vector<Firing> firings_;
  std::vector<const Link*> events_;
  const Link* onlyEvent_ = nullptr;
  Link streamedEvent_;
  bool isAgain_ = false;
  /// An output that has sent, and where heldValues_ keeps what it sent.
  struct Held {
    Cell own, copy;
    FieldType type;
    std::uint32_t vertex;
  };
  std::vector<Held> held_;
  Store heldValues_;
  bool inCycle_ = false;
  std::vector<const Link*> cycleQueue_;
  std::vector<Slot> cycleSends_;
  std::vector<FieldRef> overflows_;
  std::exception_ptr failure_;
};

inline const Link* Cascade::streamedEventOf(const Job& job, std::uint32_t lane) {
  const std::uint32_t vertex = job.unit * blockLanes + lane;
  streamedEvent_.from = program_.streamCells[vertex];
  streamedEvent_.vertex = vertex;
  streamedEvent_.lane = job.block * blockLanes + lane;
  streamedEvent_.port = program_.families[program_.units[job.unit].family].streamedPort;
  return &streamedEvent_;
}

inline List<const Link*> Cascade::eventsOf(const Job& job, std::uint32_t lane) {
  const bool isStreamed = (job.streamed & laneBit(lane)) != 0;
  if ((job.addressed & laneBit(lane)) == 0) {
    if (!isStreamed) return {};
    onlyEvent_ = streamedEventOf(job, lane);
  } else {
    const Arrival& last = arrivals_[lastArrival_[job.unit * blockLanes + lane]];
    if (isStreamed || last.previous != none) return severalEventsOf(job, lane);
    onlyEvent_ = last.link;
  }
  return {&onlyEvent_, 1};
}

}  // namespace x3flow
