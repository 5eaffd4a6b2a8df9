#include "exporters/x3d/standing.hpp"

#include "engine/world_state.hpp"
#include "exporters/x3d/echoes.hpp"
#include "nodes/hanim/channels.hpp"

#include <fmt/core.h>

namespace x3flow::x3d {
namespace {

/// The original Damper PROTOs also answer to X3D's names.
bool isFollower(const NodeType& type) { return type.behaviour != nullptr && type.find("initialDestination"); }
bool isBindable(const NodeType& type) { return type.behaviour != nullptr && type.find("isBound"); }

bool sensesSurroundings(const NodeType& type) {
  return !type.isPrototype && (type.find("enterTime") || type.name == "LoadSensor");
}

bool isDestination(const SceneGraph& graph, FieldRef field) {
  const NodeType& type = graph.typeOf(field.node);
  return isFollower(type) && field.field == type.indexOf("set_destination");
}

/// An input cannot be watched, so this watches its sources. By their handles, the followers that they feed.
std::multimap<std::uint32_t, NodeId> watchDestinations(WorldState& state) {
  std::multimap<std::uint32_t, NodeId> followers;
  for (const Wire& wire : state.graph().wires()) {
    if (!isDestination(state.graph(), wire.to)) continue;
    const AnyField source = state.handleOf(wire.from);
    state.watch(source);
    followers.emplace(source.index(), wire.to.node);
  }
  return followers;
}

}  // namespace

Standing::Standing(Playback& playback, double time) : world_(playback.world) {
  run(playback, time);
  WorldState& state = WorldState::of(world_);
  state.carryOutReloads();
  graph_ = &state.graph();
  for (const Change& change : world_.changes()) {
    const FieldRef field = state[change.field].ref;
    const FieldInfo& info = graph_->info(field);
    if (isAuthored(info.access) && !info.name.starts_with('@') && hubOf(field) == field)
      set(field, world_.value(change.field));
  }
  for (const Forward& forward : graph_->forwards) {
    if (!graph_->typeOf(forward.from.node).isPrototype) ++sharers_[hubOf(forward.from).key()];
  }
  RouteEnds routed(*graph_);
  for (std::uint32_t index = 0; index < graph_->nodes.size(); ++index) {
    if (!graph_->isUnloaded(NodeId{index})) resume(NodeId{index}, routed);
  }
  for (const auto& [node, changes] : changes_) {
    if (!changes.values.empty() || changes.heldFrame || changes.isBound || changes.isInLastCycle)
      noteChangeIn(graph()[node].scope);
  }
  noteEchoes();
}

void Standing::noteChangeIn(std::uint32_t scope) {
  // Helpers have an owner too, but are not its contents, and are made anew at each load.
  for (NodeId owner = graph_->scopes[scope].owner;
       owner != NodeId::null && graph()[owner].contents == scope && changedOwners_.insert(owner).second;
       owner = graph_->ownerOf(owner))
    scope = graph()[owner].scope;
}

void Standing::noteEchoes() {
  const Fields& fields = WorldState::of(world_).settled().fields;
  for (const Route& route : findEchoes(fields, [&](FieldRef output) { return sendsAtLoad(output); })) {
    const FieldType type = graph_->info(route.from).type;
    if (type == FieldType::SFInt32) {
      stopped_.push_back({Problem::leftOut, graph_->sources.locate(route.place),
                          fmt::format("the value of {} is left out: {} sends its own again at the load",
                                      graph_->pathOf(route.to), graph_->pathOf(route.from.node))});
    } else {
      echoes_.try_emplace({route.scope, route.place.offset}, type);
      noteChangeIn(route.scope);
    }
  }
}

bool Standing::sendsAtLoad(FieldRef output) {
  const NodeId node = output.node;
  const NodeType& type = graph_->typeOf(node);
  const std::string& field = graph_->info(output).name;
  if (isBindable(type)) return get<bool>(node, "isBound") || isBoundAtLoad(node);
  if (isFollower(type)) return field != "isActive" || get<bool>(node, "isActive");
  if (isStandard(type, "TimeSensor")) return get<bool>(node, field == "isPaused" ? "isPaused" : "isActive");
  if (isStandard(type, "HAnimMotion")) return get<bool>(node, "enabled");
  return sensesSurroundings(type) && field != "exitTime";
}

void Standing::run(Playback& playback, double time) {
  WorldState& state = WorldState::of(world_);
  const std::multimap<std::uint32_t, NodeId> followers = watchDestinations(state);
  std::vector<FieldRef> receivers;
  for (const std::uint64_t last = playback.frameAt(time); playback.frames() <= last;) {
    const std::size_t played = playback.timeline.played().size();
    playback.step();
    graph_ = &state.graph();
    for (const Timeline::Entry& entry : playback.timeline.played().subspan(played)) {
      const auto* write = std::get_if<Timeline::Write>(&entry.action);
      if (write == nullptr || !write->value) continue;
      receivers.clear();
      graph_->collectReceivers(state[write->field].ref, receivers);
      for (const FieldRef receiver : receivers) {
        if (isDestination(*graph_, receiver)) destinations_[receiver.node] = *write->value;
      }
    }
    for (const Event& event : world_.events()) {
      for (auto [it, end] = followers.equal_range(event.field.index()); it != end; ++it)
        destinations_[it->second] = event.value;
    }
  }
}

void Standing::resume(NodeId node, RouteEnds& routed) {
  const NodeType& type = graph_->typeOf(node);
  if (type.behaviour == nullptr) return;
  if (isStandard(type, "TimeSensor")) {
    resumeTimer(node, routed);
  } else if (isFollower(type)) {
    resumeFollower(node);
  } else if (isStandard(type, "HAnimMotion")) {
    resumeMotion(node);
  } else if (isBindable(type) && get<bool>(node, "isBound") && !isBoundAtLoad(node)) {
    changes_[node].isBound = true;
  } else if (world_.time() > 0 && isStandard(type, "FigureClock") && get<bool>(node, "running")) {
    set(node, "running", false);
    warnOfStop(node, "its time would start from 0");
  } else if (world_.time() > 0 && isStandard(type, "FrameAnimation") &&
             valueOf(node, "behaviours").size() > 0) {
    changes_[node].heldFrame = get<std::int32_t>(node, "frame_changed");
    warnOfStop(node, "its behaviours would start from the first");
  }
}

template <class T>
void Standing::setOwn(NodeId timer, std::string_view field, const T& value) {
  const FieldRef ref = refOf(timer, field);
  if (sharers_[hubOf(ref).key()] < 2) return set(timer, field, value);
  if (value == get<T>(timer, field)) return;
  Changes& changes = changes_[timer];
  changes.values[ref.field] = Value::of(value, graph_->info(ref).type);
  changes.detached.push_back(ref.field);
}

// The times in a file lie in the past, so all that they can say is whether a loop runs, and its phase.
void Standing::resumeTimer(NodeId node, RouteEnds& routed) {
  const bool loops = get<bool>(node, "loop");
  const auto start = get<double>(node, "startTime");
  const auto stop = get<double>(node, "stopTime");
  const std::optional<double> origin = WorldState::of(world_).settled().cascade.state().origin;
  const auto isAhead = [&](std::string_view field) {
    const bool isWritten = valueOf(node, field) == graph_->authored(refOf(node, field));
    return (!isWritten || origin) && get<double>(node, field) - (isWritten ? *origin : 0) > world_.time();
  };
  if (!get<bool>(node, "isActive")) {
    if (!get<bool>(node, "enabled")) return;
    const bool wouldRun = loops && stop <= start;
    if (wouldRun) setOwn(node, "stopTime", start + 1);
    if (wouldRun || isAhead("startTime")) warnOfStop(node, "a file cannot set a later start");
    return;
  }
  if (world_.time() > 0 && routed.contains(refOf(node, "elapsedTime"))) {
    if (loops) setOwn(node, "enabled", false);
    return warnOfStop(node, "its elapsedTime would start from 0");
  }
  if (isAhead("stopTime") || isAhead("pauseTime") || isAhead("resumeTime")) {
    stopped_.push_back({Problem::leftOut, graph_->sources.locate(graph()[node].place),
                        "the stop, pause or resumption that awaits " + graph_->pathOf(node) +
                            " is left out: a file cannot set a later time"});
  }
  keepPhase(node);
  if (loops) return;
  setOwn(node, "loop", true);
  changes_[node].isInLastCycle = true;
}

void Standing::keepPhase(NodeId timer) {
  // A cycle's end reads as 1 only while the next cycle has yet to begin.
  constexpr double instant = 1e-9;
  const double fraction = get<float>(timer, "fraction_changed");
  const double rest = fraction == 0 ? 0 : std::max(1 - fraction, instant);
  setOwn(timer, "startTime", rest * get<double>(timer, "cycleInterval"));
  setOwn(timer, "stopTime", 0.0);
  setOwn(timer, "pauseTime", get<bool>(timer, "isPaused") ? 1.0 : 0.0);
  setOwn(timer, "resumeTime", 0.0);
}

void Standing::resumeFollower(NodeId node) {
  const Value value = valueOf(node, "value_changed");
  const auto sent = destinations_.find(node);
  set(refOf(node, "initialValue"), value);
  if (!get<bool>(node, "isActive")) {
    set(refOf(node, "initialDestination"), value);
  } else if (sent != destinations_.end()) {
    set(refOf(node, "initialDestination"), sent->second);
  }
  if (sent != destinations_.end() && graph_->typeOf(node).find("takeFirstInput"))
    set(node, "takeFirstInput", false);
}

// One that has played to its end would start over.
void Standing::resumeMotion(NodeId node) {
  const auto increment = get<std::int32_t>(node, "frameIncrement");
  const std::int32_t lastFrame = get<std::int32_t>(node, "frameCount") - 1;
  const std::int32_t end = increment < 0 ? get<std::int32_t>(node, "startFrame")
                                         : endOfMotion(get<std::int32_t>(node, "endFrame"), lastFrame);
  if (increment != 0 && !get<bool>(node, "loop") && get<std::int32_t>(node, "frameIndex") == end)
    set(node, "enabled", false);
}

bool Standing::isBoundAtLoad(NodeId node) {
  if (!justLoaded_) justLoaded_.emplace(world_.scene()).step(0);
  return justLoaded_->get(justLoaded_->field<bool>(node, "isBound"));
}

const Standing::Changes* Standing::changesOf(NodeId node) const {
  const auto found = changes_.find(node);
  return found == changes_.end() ? nullptr : &found->second;
}

std::optional<FieldType> Standing::echoOn(std::uint32_t scope, Place route) const {
  const auto found = echoes_.find({scope, route.offset});
  return found == echoes_.end() ? std::nullopt : std::optional(found->second);
}

FieldValue Standing::urlsOf(NodeId node) const {
  const FieldRef url = refOf(node, "url");
  const FieldValue* written = graph_->written(url);
  const Value urls = valueOf(node, "url");
  return written != nullptr && written->value == urls ? *written
                                                      : FieldValue{url.field, graph()[node].place, urls};
}

FieldRef Standing::refOf(NodeId node, std::string_view field) const {
  return {node, graph_->typeOf(node).indexOf(field)};
}

FieldRef Standing::hubOf(FieldRef field) const {
  for (List<Forward> hub = graph_->forwardsOf(field); !hub.empty(); hub = graph_->forwardsOf(field))
    field = hub.front().to;
  return field;
}

Value Standing::valueOf(NodeId node, std::string_view field) const {
  return world_.value(WorldState::of(world_).handleOf(refOf(node, field)));
}

void Standing::set(FieldRef field, const Value& value) {
  const FieldRef hub = hubOf(field);
  if (value != graph_->authored(hub)) {
    changes_[hub.node].values[hub.field] = value;
  } else if (const auto found = changes_.find(hub.node); found != changes_.end()) {
    found->second.values.erase(hub.field);
  }
}

void Standing::warnOfStop(NodeId node, std::string_view why) {
  stopped_.push_back({Problem::leftOut, graph_->sources.locate(graph()[node].place),
                      fmt::format("{} stands still in the export: {}", graph_->pathOf(node), why)});
}

}  // namespace x3flow::x3d
