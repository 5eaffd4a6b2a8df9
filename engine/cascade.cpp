#include <x3flow/detail/cascade.hpp>

namespace x3flow {
namespace {

void sortByOrder(std::span<const Link*> events) {
  if (events.size() < 2) return;
  // IS can carry one ROUTE to several ports.
  std::sort(events.begin(), events.end(), [](const Link* a, const Link* b) {
    return std::tie(a->order, a->vertex, a->lane, a->port) < std::tie(b->order, b->vertex, b->lane, b->port);
  });
}

}  // namespace

Kernels::Kernels(const Program& program) {
  for (const Family& family : program.families) kernels_.push_back(family.behaviour->makeKernel(family));
}

Kernels::Kernels(const Kernels& other) {
  kernels_.reserve(other.kernels_.size());
  for (const auto& kernel : other.kernels_) kernels_.push_back(kernel->clone());
}

Kernels& Kernels::operator=(const Kernels& other) {
  for (std::size_t i = 0; i < kernels_.size() && this != &other; ++i) kernels_[i]->assign(*other.kernels_[i]);
  return *this;
}

CascadeState::CascadeState(const Program& program)
    : store(program.initialStore), kernels(program), sentAt(program.slotCount), awake(program.units.size()) {}

Cascade::Cascade(const Program& program, std::optional<double> origin)
    : program_(program),
      state_(program),
      dirty_(program.units.size()),
      pending_(program.units.size()),
      lastArrival_(program.units.size() * blockLanes) {
  state_.origin = origin;
  for (std::uint32_t id = 0; id < program.families.size(); ++id) {
    const Family& family = program.families[id];
    const std::size_t count = family.behaviour->reactsAsOne ? 1 : family.lanes.size();
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      if (family.lanes[lane].vertex != none) state_.kernels[id].start(*this, lane);
    }
  }
}

void Cascade::begin(double now) {
  if (state_.stamp == std::numeric_limits<Stamp>::max()) renumberStamps();
  ++state_.stamp;
  state_.before = state_.frames++ == 0 ? now : state_.now;
  state_.now = now;
  firings_.clear();
  arrivals_.clear();
  for (const std::uint32_t unit : state_.awakeUnits) wake(unit, std::exchange(state_.awake[unit], 0));
  state_.awakeUnits.clear();
  state_.alarms.ring(now, [&](std::uint32_t vertex) { wake(vertex / blockLanes, laneBit(vertex)); });
}

// Only the order of stamps matters, so when they run out each is replaced by its rank.
void Cascade::renumberStamps() {
  std::vector<Stamp> used = state_.sentAt;
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (Stamp& stamp : state_.sentAt) {
    stamp = static_cast<Stamp>(std::lower_bound(used.begin(), used.end(), stamp) - used.begin());
  }
  state_.stamp = static_cast<Stamp>(used.size());
}

void Cascade::wake(std::uint32_t unit, LaneMask lanes) {
  pending_[unit].woken |= lanes;
  dirty_.insert(unit);
}

void Cascade::post(Address to, Cell from, Edit edit) {
  Link link = program_.linkTo(to);
  link.from = from;
  link.order = Link::orderOf(program_.portAt(to), true, posted_.size());
  link.edit = edit;
  posted_.push_back(link);
}

void Cascade::run() {
  for (const Link& link : posted_) arrive(link);
  for (auto first = dirty_.first(0); first;) {
    const Unit& head = program_.units[*first];
    const Batch& batch = program_.batches[head.batch];
    jobs_.clear();
    dirty_.drain(*first, batch.endUnit, [&](std::uint32_t unit) {
      const Pending pending = std::exchange(pending_[unit], {});
      jobs_.push_back({unit, program_.units[unit].block, pending.streamed, pending.addressed, pending.woken});
    });
    if (batch.isCycle) {
      runCycle(batch);
    } else if (isAgain_) {
      runSpent(head.family);
    } else {
      state_.kernels[head.family].run(*this, jobs_);
    }
    first = dirty_.first(batch.endUnit);
  }
  posted_.clear();
}

void Cascade::runAgain() {
  if (posted_.empty()) return;
  isAgain_ = true;
  run();
  isAgain_ = false;
}

// As where a loop is cut, an output goes on reading as what it sent, and its node may announce more next
// frame.
void Cascade::runSpent(std::uint32_t family) {
  const Family& nodes = program_.families[family];
  held_.clear();
  heldValues_.clear();
  const auto hold = [&](std::uint32_t lane) {
    for (std::size_t port = 0; port < nodes.columns.size(); ++port) {
      const Column& column = nodes.columns[port];
      const Spot spot = column.at(lane);
      if (nodes.behaviour->ports[port].access != Access::outputOnly ||
          state_.sentAt[spot.slot] != state_.stamp)
        continue;
      held_.push_back(
          {spot.cell, heldValues_.allocate(column.type, 1), column.type, nodes.lanes[lane].vertex});
      heldValues_.copy(held_.back().copy, state_.store, spot.cell, column.type);
    }
  };
  if (nodes.behaviour->reactsAsOne) {
    for (std::uint32_t lane = 0; lane < nodes.lanes.size(); ++lane) hold(lane);
  } else {
    for (const Job& job : jobs_)
      forEachLane(job.lanes(), [&](std::uint32_t lane) { hold(job.block * blockLanes + lane); });
  }
  state_.kernels[family].run(*this, jobs_);
  for (const Held& held : held_) {
    state_.store.copy(held.own, heldValues_, held.copy, held.type);
    keepAwake(held.vertex / blockLanes, laneBit(held.vertex));
  }
}

void Cascade::arrive(const Link& link) {
  const std::uint32_t unit = link.vertex / blockLanes;
  LaneMask& addressed = pending_[unit].addressed;
  arrivals_.push_back({&link, (addressed & laneBit(link.vertex)) != 0 ? lastArrival_[link.vertex] : none});
  lastArrival_[link.vertex] = static_cast<std::uint32_t>(arrivals_.size() - 1);
  addressed |= laneBit(link.vertex);
  dirty_.insert(unit);
}

void Cascade::fire(std::uint32_t block, LaneMask lanes) {
  const Stamp stamp = state_.stamp;
  Stamp* stamps = &state_.sentAt[std::size_t{block} * blockLanes];
  if (isAgain_ && !inCycle_) [[unlikely]] {
    forEachLane(lanes, [&](std::uint32_t lane) { setLane(lanes, lane, stamps[lane] != stamp); });
  }
  if (lanes == allLanes) {
    std::fill_n(stamps, blockLanes, stamp);
  } else if (lanes != 0 && (lanes & (lanes - 1)) == 0) {
    stamps[std::countr_zero(lanes)] = stamp;
  } else {
    // Without branches, since which lanes fire is hard to predict.
    for (std::uint32_t lane = 0; lane < blockLanes; ++lane) {
      const Stamp chosen = (lanes & laneBits[lane]) != 0 ? ~Stamp{0} : 0;
      stamps[lane] = (stamp & chosen) | (stamps[lane] & ~chosen);
    }
  }
  announce(block, lanes);
}

void Cascade::announce(std::uint32_t block, LaneMask lanes) {
  if (!inCycle_) return propagate(block, lanes);
  // Nothing is routed from the ports themselves, so what they send can still be cut.
  forEachLane(lanes, [&](std::uint32_t lane) { cycleSends_.push_back(block * blockLanes + lane); });
}

void Cascade::propagate(std::uint32_t block, LaneMask lanes) {
  firings_.push_back({block, lanes});
  const Fanout fanout = program_.fanouts[block];
  for (std::uint32_t i = fanout.firstBundle, end = program_.fanouts[block + 1].firstBundle; i < end; ++i) {
    const Bundle& bundle = program_.bundles[i];
    const LaneMask fired = lanes & bundle.from;
    if (fired == 0) continue;
    pending_[bundle.unit].streamed |= fired == bundle.from ? bundle.to : bundle.reachOf(fired);
    dirty_.insert(bundle.unit);
  }
  forEachLane(lanes & fanout.linked, [&](std::uint32_t lane) {
    const Slot slot = block * blockLanes + lane;
    for (std::uint32_t i = program_.firstLink[slot]; i < program_.firstLink[slot + 1]; ++i)
      arrive(program_.links[i]);
  });
}

List<const Link*> Cascade::severalEventsOf(const Job& job, std::uint32_t lane) {
  const std::uint32_t vertex = job.unit * blockLanes + lane;
  events_.clear();
  if ((job.streamed & laneBit(lane)) != 0) {
    events_.push_back(streamedEventOf(job, lane));
    streamedEvent_.order = program_.streamOrders[vertex];
  }
  for (std::uint32_t i = lastArrival_[vertex]; i != none; i = arrivals_[i].previous)
    events_.push_back(arrivals_[i].link);
  std::reverse(events_.begin(), events_.end());
  sortByOrder(events_);
  return events_;
}

void Cascade::accept(const Link& event, const Column& column) {
  const Cell to = column.at(event.lane).cell;
  Store& store = state_.store;
  if (event.edit != nullptr) {
    store.write(to, event.edit(store.read(to, column.type), store.read(event.from, column.type)));
  } else {
    store.copy(to, event.from, column.type);
  }
}

void Cascade::reportOverflow(FieldRef field) {
  constexpr std::size_t mostReported = 100;
  if (overflows_.size() < mostReported &&
      std::find(overflows_.begin(), overflows_.end(), field) == overflows_.end()) {
    overflows_.push_back(field);
  }
}

void Cascade::reportFailure(NodeId node) {
  if (failure_) return;
  const SceneGraph& graph = program_.graph;
  std::string message =
      toString(graph.sources.locate(graph[node].place)) + ": " + graph.pathOf(node) + " threw ";
  try {
    throw;
  } catch (const std::exception& error) {
    message += error.what();
  } catch (...) {
    message += "something that is no std::exception";
  }
  try {
    std::throw_with_nested(Error(message));
  } catch (...) {
    failure_ = std::current_exception();
  }
}

// The cycle's timers and followers advance; then its events go first in, first out, one to a reaction.
void Cascade::runCycle(const Batch& cycle) {
  inCycle_ = true;
  cycleQueue_.clear();
  for (const Job& job : jobs_) {
    forEachLane(job.addressed, [&](std::uint32_t lane) {
      const List<const Link*> events = eventsOf(job, lane);
      cycleQueue_.insert(cycleQueue_.end(), events.begin(), events.end());
    });
  }
  sortByOrder(cycleQueue_);
  for (const Job& job : jobs_) {
    if (job.woken != 0) reactInCycle(cycle, {.unit = job.unit, .block = job.block, .woken = job.woken});
  }
  for (std::size_t next = 0; next < cycleQueue_.size();) {
    const Link& event = *cycleQueue_[next++];
    const std::uint32_t unit = event.vertex / blockLanes;
    lastArrival_[event.vertex] = static_cast<std::uint32_t>(arrivals_.size());
    arrivals_.push_back({&event, none});
    reactInCycle(cycle,
                 {.unit = unit, .block = program_.units[unit].block, .addressed = laneBit(event.vertex)});
  }
  inCycle_ = false;
}

void Cascade::reactInCycle(const Batch& cycle, const Job& job) {
  const std::size_t firstArrival = arrivals_.size();
  cycleSends_.clear();
  state_.kernels[program_.units[job.unit].family].run(*this, {&job, 1});
  if (cycleSends_.size() > 1) std::sort(cycleSends_.begin(), cycleSends_.end());
  std::for_each(cycleSends_.begin(), std::unique(cycleSends_.begin(), cycleSends_.end()),
                [&](Slot slot) { leaveCycle(slot); });

  const std::size_t queued = cycleQueue_.size();
  for (const Arrival& arrival : std::span(arrivals_).subspan(firstArrival)) {
    const std::uint32_t unit = arrival.link->vertex / blockLanes;
    if (unit >= cycle.endUnit) continue;
    pending_[unit] = {};
    dirty_.erase(unit);
    cycleQueue_.push_back(arrival.link);
  }
  sortByOrder(std::span(cycleQueue_).subspan(queued));
}

void Cascade::leaveCycle(Slot slot) {
  const Program::Outlet& outlet = program_.outlets[program_.outletOfSlot[slot]];
  const auto [sent, sentCell] = outlet.spot;
  if (std::exchange(state_.sentAt[sent], state_.stamp) != state_.stamp) {
    state_.store.copy(sentCell, outlet.cell, outlet.type);
    propagate(sent / blockLanes, laneBit(sent));
  } else if (!outlet.isStored) {
    // The loop is cut. The output goes on reading as what it sent, and the node may announce its state next
    // frame.
    state_.store.copy(outlet.cell, sentCell, outlet.type);
    keepAwake(outlet.vertex / blockLanes, laneBit(outlet.vertex));
  }
}

}  // namespace x3flow
