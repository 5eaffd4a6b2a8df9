#include "exporters/report/lanes.hpp"

#include "engine/field_names.hpp"
#include "engine/world_state.hpp"

#include <unordered_set>

namespace x3flow::page {
namespace {

constexpr std::size_t mostLanes = 5'000;
/// In all lanes together: while they are recorded, and on the page.
constexpr std::size_t mostValues = 1'500'000;
constexpr std::size_t mostNumbers = 1'500'000;

/// In the order of the ROUTEs, so that the first few make whole chains.
std::vector<FieldRef> usualFields(const Wiring& wiring, const Survey& survey) {
  const SceneGraph& graph = wiring.graph;
  std::vector<FieldRef> fields;
  const auto addState = [&](NodeId node) {
    const Role role = roleOf(graph.typeOf(node));
    if ((role != Role::timer && role != Role::sensor) || graph.isUnloaded(node)) return;
    for (const char* name : {"isActive", "isOver"}) {
      if (const auto field = graph.typeOf(node).find(name)) fields.push_back({node, *field});
    }
  };
  for (const auto& entry : survey.played) {
    const FieldRef field = FieldRef::ofKey(entry.first);
    const bool exists =
        indexOf(field.node) < graph.nodes.size() && field.field < graph.typeOf(field.node).fields.size();
    if (exists && isObservable(graph, graph.targetOf(field))) fields.push_back(graph.targetOf(field));
  }
  const std::vector<FieldRef> observed = observedFields(graph);
  const auto addObserved = [&](FieldRef field) {
    const auto byKey = [](FieldRef a, FieldRef b) { return a.key() < b.key(); };
    if (std::binary_search(observed.begin(), observed.end(), field, byKey)) fields.push_back(field);
  };
  for (const Wire& wire : graph.wires()) {
    addState(wire.from.node);
    addObserved(wire.from);
    addObserved(wire.to);
  }
  fields.insert(fields.end(), observed.begin(), observed.end());
  for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) addState(NodeId{node});
  return fields;
}

std::vector<FieldRef> chooseFields(const Wiring& wiring, const Survey& survey, const ReportOptions& options) {
  if (options.watch.empty()) return usualFields(wiring, survey);
  std::vector<FieldRef> fields;
  for (const std::string& pattern : options.watch) {
    const std::vector<FieldRef> found = matchFields(wiring.graph, pattern);
    fields.insert(fields.end(), found.begin(), found.end());
  }
  return fields;
}

}  // namespace

Lanes::Lanes(World& world, const Wiring& wiring, const Survey& survey, const ReportOptions& options,
             Notes& notes)
    : world_(world), notes_(notes) {
  WorldState& state = WorldState::of(world);
  std::unordered_set<std::uint64_t> seen;
  if (options.test != nullptr && options.test->mismatch) {
    const Mismatch& mismatch = *options.test->mismatch;
    const WorldState::Handle& handle = state.handles[mismatch.field.index()];
    if (handle.info != nullptr) {
      lanes_.push_back({handle.ref, mismatch.field, {handle.info->type, mostValuesInLane, mismatch.element}});
      seen.insert(handle.ref.key());
      spared_ = 1;
    }
  }
  std::vector<FieldRef> fields = chooseFields(wiring, survey, options);
  std::erase_if(fields, [&](FieldRef it) { return !seen.insert(it.key()).second; });
  const auto firstSilent = std::stable_partition(fields.begin(), fields.end(), [&](FieldRef it) {
    return wiring.graph.info(it).derivation != nullptr ||
           survey.history.lastEvent(wiring, it, options.lastFrame);
  });
  const auto active = std::clamp<std::size_t>(firstSilent - fields.begin(), 1, mostLanes);
  if (fields.size() > mostLanes) {
    notes.push_back(fmt::format("The timeline has the first {} of {} fields; --watch chooses others.",
                                mostLanes, fields.size()));
    fields.resize(mostLanes);
  }
  const std::size_t share = std::min(mostValues / active, mostValuesInLane);
  for (const FieldRef ref : fields)
    lanes_.push_back({ref, state.handleOf(ref), {wiring.graph.info(ref).type, share}});

  laneOf_.resize(state.handles.size(), none);
  for (std::uint32_t lane = 0; lane < lanes_.size(); ++lane) {
    laneOf_[lanes_[lane].field.index()] = lane;
    state.watch(lanes_[lane].field);
  }
}

void Lanes::start() {
  for (Lane& lane : lanes_) {
    // Its node may only come with an Inline; and a time or value that was never sent means nothing.
    const FieldInfo* info = WorldState::of(world_).handles[lane.field.index()].info;
    if (info != nullptr && (isAuthored(info->access) || info->name.starts_with("is")) &&
        info->access != Access::inputOnly)
      lane.values.add(0, world_.value(lane.field), world_.scene());
  }
}

void Lanes::record(Frame frame) {
  const Scene& scene = world_.scene();
  for (const Event& event : world_.events()) {
    const std::uint32_t index = event.field.index();
    if (index >= laneOf_.size() || laneOf_[index] == none) continue;
    Lane& lane = lanes_[laneOf_[index]];
    lane.events.add(frame);
    lane.values.add(frame, event.value, scene);
  }
}

void Lanes::finish() {
  const auto weightAt = [&](std::size_t most) {
    std::size_t weight = 0;
    for (const Lane& lane : lanes_) weight += lane.values.weight(most);
    return weight;
  };
  std::size_t most = 2 * mostValuesInLane;
  while (weightAt(most) > mostNumbers) most = most * 3 / 4;
  for (Lane& lane : std::span(lanes_).subspan(spared_)) lane.values.thin(most);
  const auto thinned =
      std::count_if(lanes_.begin(), lanes_.end(), [](const Lane& it) { return it.values.isThinned(); });
  if (thinned > 0) {
    notes_.push_back(fmt::format(
        "{} of the timeline's fields keep only the highest and lowest value of every few frames, and show ≈ "
        "between those; --watch or an earlier --until keeps more.",
        thinned));
  }
}

}  // namespace x3flow::page
