#include "exporters/gltf/recording.hpp"

#include "engine/world_state.hpp"
#include "exporters/gltf/generated_points.hpp"

#include <fmt/core.h>

namespace x3flow::gltf {
namespace {

// As shares of a list's extent. The last two go along arcs, which would take many targets to follow closely.
constexpr double pointPrecision = 2e-5;
constexpr double generatedPrecision = 5e-4;
constexpr double normalPrecision = 5e-3;

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool isCurved(const NodeType& type, const FieldInfo& field) {
  if (type.isPrototype || type.isExtensible) return false;
  if (isPlaced(type))
    return isAmong(field.name, {"translation", "rotation", "scale", "center", "scaleOrientation"});
  if (type.name == "Viewpoint") return isAmong(field.name, {"position", "orientation"});
  if (type.name == "HAnimDisplacer") return field.name == "weight";
  return isAmong(field.name, {"@facing", "baseColor", "diffuseColor", "emissiveColor", "transparency"});
}

bool isStepped(const FieldInfo& field) {
  return scalarOf(field.type) == Scalar::Node ||
         isAmong(field.name, {"visible", "whichChoice", "whichChoice_changed"});
}

glm::vec4 toVec4(const Value& value) {
  if (value.type() == FieldType::SFRotation)
    return std::bit_cast<glm::vec4>(quaternionOf(value.as<Rotation>()));
  glm::vec4 numbers(0);
  std::copy(value.view<float>().begin(), value.view<float>().end(), &numbers.x);
  return numbers;
}

Curve curveFrom(const Value& first) { return Curve(toVec4(first), first.type() == FieldType::SFRotation); }

void addStep(std::vector<Recording::Step>& steps, Frame frame, Value value) {
  if (steps.empty() || steps.back().value != value) steps.push_back({frame, std::move(value)});
}

}  // namespace

Recording::Recording(Playback& playback, std::uint64_t from)
    : playback_(playback), from_(from), world_(WorldState::of(playback.world)) {
  // From here on the feed notices a change of scene, even one before the first frame that is kept.
  feed_.read(world_.settled(), world_.era, [](std::uint32_t /*number*/, FieldRef /*field*/) {});
}

void Recording::runThrough(std::uint64_t last) {
  for (std::uint64_t frame = playback_.frames(); frame <= last; ++frame) {
    playback_.step();
    if (frame >= from_) record(world_.settled(), static_cast<Frame>(frame - from_));
  }
}

const Fields& Recording::latest() { return world_.settled().fields; }

void Recording::finish() {
  for (auto& [key, history] : histories_) {
    if (history.curve) history.curve->finish();
    if (history.morph) history.morph->finish();
  }
  for (auto& [humanoid, rig] : rigs_) rig.finish();
  for (auto& [node, morph] : generated_) morph.finish();
}

void Recording::record(Run& run, Frame frame) {
  if (std::exchange(era_, world_.era) != world_.era) meetScene(run, frame);
  feed_.read(run, era_, [&](std::uint32_t number, FieldRef ref) {
    if (run.graph().isUnloaded(ref.node)) return;
    if (number == none) return note(run.fields, ref, historyOf(run.fields, ref, frame), frame);
    if (number >= numbered_.size()) numbered_.resize(number + 1);
    if (numbered_[number] == nullptr) numbered_[number] = &historyOf(run.fields, ref, frame);
    note(run.fields, ref, *numbered_[number], frame);
  });
  for (auto& [humanoid, rig] : rigs_) rig.record(run, frame);
  for (const NodeId node : std::exchange(stirred_, {})) regenerate(run.fields, node, frame);
}

void Recording::regenerate(const Fields& fields, NodeId node, Frame frame) {
  const NodeType& type = typeOf(node);
  if (!generated_.contains(node)) {
    generated_.try_emplace(node, generatePoints(type, [&](std::string_view it) { return first(node, it); }),
                           generatedPrecision);
  }
  generated_.at(node).add(
      frame, generatePoints(type, [&](std::string_view it) { return fields.read(fields.tap(node, it)); }));
}

void Recording::meetScene(Run& run, Frame frame) {
  numbered_.clear();
  senders_.clear();
  const SceneGraph& graph = run.graph();
  const std::size_t known = scenes_.empty() ? 0 : scenes_.back().program()->graph.nodes.size();
  if (scenes_.empty() || graph.nodes.size() > known) scenes_.push_back(run.scene);
  for (std::uint32_t index = 0; index < graph.nodes.size(); ++index) {
    const NodeId node{index};
    if (isStandard(graph.typeOf(node), "Inline")) {
      std::vector<Step>& steps = contents_[node];
      const std::uint32_t scope = graph[node].contents;
      addStep(steps, steps.empty() ? 0 : frame,
              Value::of(scope == none ? List<NodeId>() : List<NodeId>(graph.scopes[scope].roots)));
    } else if (index >= known && isStandard(graph.typeOf(node), "HAnimHumanoid") &&
               vectorsIn(graph, run.fields.get<NodeId>(node, "skinCoord"))) {
      rigs_.try_emplace(node, run, node);
    }
  }
}

Recording::History& Recording::historyOf(const Fields& fields, FieldRef ref, Frame frame) {
  const auto [entry, isNew] = histories_.try_emplace(ref.key());
  History& history = entry->second;
  if (!isNew) return history;
  const SceneGraph& graph = fields.graph();
  const Tap start = frame == 0 ? fields.tap(ref) : Tap{&graph.authored(ref)};
  history.first = fields.read(start);
  history.isOfGenerator = generatesPoints(graph.typeOf(ref.node));
  if (isCurved(graph.typeOf(ref.node), graph.info(ref))) {
    history.curve = curveFrom(history.first);
  } else if (isStepped(graph.info(ref))) {
    history.steps.push_back({0, history.first});
  } else if (vectorsIn(graph, ref.node) == ref) {
    history.morph = std::make_unique<Morph>(readVectors(fields, start).view<Vec3f>(),
                                            is(ref.node, "Normal") ? normalPrecision : pointPrecision);
    expectInterpolators(fields, ref, *history.morph);
  }
  return history;
}

void Recording::expectInterpolators(const Fields& fields, FieldRef ref, Morph& morph) {
  if (senders_.empty()) {
    for (const Wire& wire : fields.graph().wires()) {
      if (fields.graph().info(wire.to).type == FieldType::MFVec3f) senders_.emplace(wire.to.key(), wire.from);
    }
  }
  std::unordered_set<std::uint64_t> seen;
  for (std::vector<FieldRef> pending{ref}; !pending.empty();) {
    const FieldRef field = pending.back();
    pending.pop_back();
    if (!seen.insert(field.key()).second) continue;
    if (is(field.node, "CoordinateInterpolator")) {
      morph.expect(fields.read(fields.tap(field.node, "keyValue")),
                   fields.get<List<float>>(field.node, "key").size());
    }
    for (auto [sender, end] = senders_.equal_range(field.key()); sender != end; ++sender)
      pending.push_back(sender->second);
  }
}

void Recording::note(const Fields& fields, FieldRef ref, History& history, Frame frame) {
  const std::pair now(era_, fields.revision());
  if (std::exchange(history.tappedIn, now) != now) history.tap = fields.tap(ref);
  const Tap& tap = history.tap;
  // Nothing leads up to an event that the host has sent.
  const bool isJump = tap.routed.slot == 0;
  if (history.curve) {
    // A computed rotation is a quaternion already.
    const bool isTurn = history.first.type() == FieldType::SFRotation;
    return history.curve->add(
        frame,
        isTurn ? std::bit_cast<glm::vec4>(fields.get<Turn>(tap).quaternion()) : toVec4(fields.read(tap)),
        isJump);
  }
  history.varies = history.varies || fields.read(tap) != history.first;
  if (history.isOfGenerator) stirred_.insert(ref.node);
  if (!history.steps.empty()) addStep(history.steps, frame, fields.read(tap));
  if (history.morph) history.morph->add(frame, readVectors(fields, tap).view<Vec3f>(), isJump);
}

const SceneGraph& Recording::graphOf(NodeId node) const {
  const auto isTooEarly = [&](const Scene& it) { return it.program()->graph.nodes.size() <= indexOf(node); };
  return std::partition_point(scenes_.begin(), scenes_.end(), isTooEarly)->program()->graph;
}

NodeId Recording::standsFor(NodeId node) const {
  return node == NodeId::null ? node : graphOf(node).standsFor(node);
}

std::string Recording::nameOf(NodeId node) const {
  const SceneGraph& graph = graphOf(node);
  if (!graph.nameOf(node).empty()) return graph.pathOf(node);
  if (const std::optional<FieldIndex> field = typeOf(node).find("name")) {
    const Value& name = graph.authored({node, *field});
    if (name.type() == FieldType::SFString && !name.as<std::string>().empty()) return name.as<std::string>();
  }
  return typeOf(node).name;
}

const Recording::History* Recording::find(FieldRef ref) const {
  const auto found = histories_.find(ref.key());
  return found == histories_.end() ? nullptr : &found->second;
}

const Value& Recording::first(NodeId node, std::string_view field) const {
  const FieldRef ref = refOf(node, field);
  const History* history = find(ref);
  return history != nullptr ? history->first : graphOf(node).authored(ref);
}

const Value& Recording::still(NodeId node, std::string_view field) {
  if (const History* history = find(refOf(node, field)); history != nullptr && history->varies)
    warn(node, fmt::format("keeps its first {}: the changes to it are left out", field));
  return first(node, field);
}

NodeId Recording::child(NodeId node, std::string_view field) {
  if (node == NodeId::null || typeOf(node).isPrototype || typeOf(node).isExtensible) return NodeId::null;
  const std::optional<FieldIndex> index = typeOf(node).find(field);
  const bool holdsNode = index && typeOf(node).fields[*index].type == FieldType::SFNode;
  return holdsNode ? standsFor(get<NodeId>(node, field)) : NodeId::null;
}

Curve Recording::curve(NodeId node, std::string_view field) const {
  const FieldRef ref = refOf(node, field);
  const History* history = find(ref);
  return history != nullptr ? history->curve.value() : curveFrom(graphOf(node).authored(ref));
}

std::vector<Recording::Step> Recording::steps(NodeId node, std::string_view field) const {
  const FieldRef ref = refOf(node, field);
  const History* history = find(ref);
  return history != nullptr ? history->steps : std::vector<Step>{{0, graphOf(node).authored(ref)}};
}

const Value& Recording::vectors(NodeId holder) {
  const auto [entry, isNew] = vectors_.try_emplace(holder, FieldType::MFVec3f);
  if (!isNew || holder == NodeId::null) return entry->second;
  if (const Morph* changes = morph(holder)) {
    entry->second = Value::of(changes->base());
    if (changes->changesLength()) warn(holder, "changes its length, which is left out: it has its greatest");
  } else if (generatesPoints(typeOf(holder))) {
    entry->second = Value::of(
        List<Vec3f>(generatePoints(typeOf(holder), [&](std::string_view it) { return still(holder, it); })));
  } else if (const std::optional<FieldRef> ref = vectorsIn(graphOf(holder), holder)) {
    entry->second = readVectors(latest(), Tap{&still(holder, graphOf(holder).info(*ref).name)});
  }
  return entry->second;
}

const Morph* Recording::morph(NodeId holder) const {
  // Another number of generated points would need other faces.
  if (const auto found = generated_.find(holder); found != generated_.end())
    return found->second.changesLength() || found->second.targets().empty() ? nullptr : &found->second;
  const auto ref = holder == NodeId::null ? std::nullopt : vectorsIn(graphOf(holder), holder);
  const History* history = ref ? find(*ref) : nullptr;
  return history != nullptr && history->varies ? history->morph.get() : nullptr;
}

const Rig* Recording::rig(NodeId node) const {
  const auto found = rigs_.find(node);
  return found == rigs_.end() ? nullptr : &found->second;
}

void Recording::warn(NodeId node, std::string_view message) {
  const SceneGraph& graph = graphOf(node);
  const Location at = graph.sources.locate(graph[node].place);
  // Without its path, so that it is said once for all the instances of a PROTO or file.
  const std::string_view name = graph.nameOf(node);
  warnings_.emplace(at.file != graph.sources.name(0), at.file, at.line, at.column,
                    fmt::format("{}{}{} {}", typeOf(node).name, name.empty() ? "" : " ", name, message));
}

std::vector<Diagnostic> Recording::warnings() const {
  std::vector<Diagnostic> all;
  for (const auto& [isElsewhere, file, line, column, message] : warnings_)
    all.push_back({Problem::leftOut, {file, line, column}, message});
  return all;
}

}  // namespace x3flow::gltf
