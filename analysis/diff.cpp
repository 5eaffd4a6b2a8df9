#include <x3flow/diff.hpp>
#include <x3flow/text.hpp>

#include "analysis/comparison.hpp"
#include "analysis/wiring.hpp"
#include "engine/field_names.hpp"
#include "engine/world_state.hpp"
#include "parsers/urls.hpp"

#include <fmt/format.h>

namespace x3flow {
namespace {

struct NamedField {
  FieldRef ref;
  std::string name;
  /// Among the fields of its own side: the one before it with the same name.
  std::uint32_t namesake = none;
  /// A reused name means its last node.
  bool isLast = false;
  /// Among those of the other side.
  std::uint32_t twin = none;
};

/// Fields that share a name, or whose nodes have none, are paired from the last.
void findTwins(std::array<std::vector<NamedField>, 2>& named) {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, std::array<std::uint32_t, 2>> lastByName(named[0].size(),
                                                                                     &memory);
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::uint32_t i = 0; i < named[side].size(); ++i) {
      auto& last = lastByName.try_emplace(named[side][i].name, std::array{none, none}).first->second;
      named[side][i].namesake = std::exchange(last[side], i);
    }
  }
  for (const auto& entry : lastByName) {
    auto [a, b] = entry.second;
    if (a != none) named[0][a].isLast = true;
    if (b != none) named[1][b].isLast = true;
    for (; a != none && b != none; a = named[0][a].namesake, b = named[1][b].namesake) {
      named[0][a].twin = b;
      named[1][b].twin = a;
    }
  }
}

/// One scene's side of the comparison.
struct Side {
  explicit Side(Playback& played) : playback(played), state(WorldState::of(played.world)) {}

  /// In the order of their nodes, which is much that of their values in memory.
  [[nodiscard]] std::vector<NamedField> fields(const std::vector<std::string>& patterns) const {
    const SceneGraph& graph = state.graph();
    std::set<std::uint64_t> matched;
    for (const std::string& pattern : patterns) {
      for (const FieldRef field : matchFields(graph, pattern)) matched.insert(field.key());
    }
    std::vector<FieldRef> refs = patterns.empty() ? observedFields(graph) : std::vector<FieldRef>();
    std::transform(matched.begin(), matched.end(), std::back_inserter(refs), FieldRef::ofKey);
    std::vector<NamedField> named;
    named.reserve(refs.size());
    for (const FieldRef ref : refs) named.push_back({ref, graph.pathOf(ref)});
    return named;
  }

  [[nodiscard]] std::optional<FieldRef> find(std::string_view name) const {
    const SceneGraph& graph = state.graph();
    const std::size_t dot = name.rfind('.');
    const NodeId node = findNode(graph, name.substr(0, dot));
    const std::optional<FieldIndex> field =
        node == NodeId::null ? std::nullopt : graph.typeOf(node).findAny(name.substr(dot + 1));
    if (!field || !isObservable(graph, {node, *field})) return std::nullopt;
    return FieldRef{node, *field};
  }

  /// Whether a user sees it, and not only what it moves.
  [[nodiscard]] bool isEffect(FieldRef field) const {
    const NodeType& type = state.graph().typeOf(field.node);
    const FieldInfo& info = state.graph().info(field);
    const bool isMachinery = type.isPrototype || info.port != noPort || info.access == Access::outputOnly;
    return !isMachinery || info.name == "isBound" || info.name == "frame_changed";
  }

  Playback& playback;
  WorldState& state;
  std::filesystem::path folder = std::filesystem::path(state.graph().sources.name(0)).parent_path();
  /// By AnyField::index.
  std::vector<std::uint32_t> pairOf;
};

struct Pair {
  std::string name;
  /// The first side that observes it.
  std::size_t side = 0;
  std::array<std::optional<AnyField>, 2> fields;
};

/// Of one pair in one frame. Null where a side has sent nothing.
using Events = std::array<const Value*, 2>;

class Differ {
 public:
  Differ(Playback& a, Playback& b, const DiffOptions& options)
      : sides_{Side(a), Side(b)}, options_(options) {}

  DiffResult run() {
    for (const Side& side : sides_) side.playback.rewind();
    pairFields();
    const std::uint64_t last = sides_[0].playback.frameBy(options_.until);
    const Pair* differing = nullptr;
    while (differing == nullptr && sides_[0].playback.frames() <= last) differing = step();
    if (differing != nullptr) result_.divergence = describe(*differing);
    return std::move(result_);
  }

 private:
  void pairFields() {
    pairs_.clear();
    result_.unmatched.clear();
    result_.comparedFields = 0;
    for (Side& side : sides_) side.pairOf.clear();
    std::array named{sides_[0].fields(options_.watch), sides_[1].fields(options_.watch)};
    findTwins(named);
    pairs_.reserve(named[0].size());
    for (std::size_t own = 0; own < 2; ++own) {
      const auto earlier = std::ssize(result_.unmatched);
      for (NamedField& field : named[own]) {
        if (own == 1 && field.twin != none) continue;
        const std::optional<FieldRef> other = field.twin != none ? std::optional(named[1][field.twin].ref)
                                              : field.isLast     ? sides_[1 - own].find(field.name)
                                                                 : std::nullopt;
        if (!other) result_.unmatched.push_back(field.name);
        if (!other && options_.watch.empty() && !sides_[own].isEffect(field.ref)) continue;
        Pair& pair = pairs_.emplace_back(Pair{std::move(field.name), own});
        pair.fields[own] = watch(sides_[own], field.ref);
        if (other) pair.fields[1 - own] = watch(sides_[1 - own], *other);
        result_.comparedFields += other ? 1 : 0;
      }
      std::sort(result_.unmatched.begin() + earlier, result_.unmatched.end());
    }
    events_.assign(pairs_.size(), {});
  }

  [[nodiscard]] const Events& eventsOf(const Pair& pair) const { return events_[&pair - pairs_.data()]; }

  AnyField watch(Side& side, FieldRef ref) {
    const AnyField field = side.state.handleOf(ref);
    side.state.watch(field);
    side.pairOf.resize(side.state.handles.size(), none);
    side.pairOf[field.index()] = static_cast<std::uint32_t>(pairs_.size() - 1);
    return field;
  }

  /// Two scenes in different folders spell the URL of one file differently.
  [[nodiscard]] bool nameSameFiles(const Pair& pair, List<std::string> a, List<std::string> b) const {
    const auto meaningOf = [&](std::size_t i, const std::string& url) {
      const SceneGraph& graph = sides_[i].state.graph();
      const FieldValue* written = graph.written(sides_[i].state[*pair.fields[i]].ref);
      const auto path = localPathOf(url, graph.sources.name(written != nullptr ? written->place.file : 0));
      std::error_code error;
      const auto real =
          path ? std::filesystem::weakly_canonical(std::filesystem::absolute(*path, error), error) : "";
      return real.empty() ? url : real.string() + '#' + std::string(fragmentOf(url));
    };
    return std::equal(
        a.begin(), a.end(), b.begin(), b.end(), [&](const std::string& x, const std::string& y) {
          return x == y || (sides_[0].folder != sides_[1].folder && meaningOf(0, x) == meaningOf(1, y));
        });
  }

  [[nodiscard]] bool same(const Pair& pair, const Value& a, const Value& b) const {
    if (a.type() == FieldType::MFString && b.type() == FieldType::MFString)
      return nameSameFiles(pair, a.view<std::string>(), b.view<std::string>());
    if (scalarOf(a.type()) != Scalar::Node) return agree(a, b, options_.within);
    std::array<std::string, 2> names;
    appendClassic(names[0], a, &sides_[0].playback.world.scene());
    appendClassic(names[1], b, &sides_[1].playback.world.scene());
    return names[0] == names[1];
  }

  [[nodiscard]] Value valueOf(const Pair& pair, std::size_t side) const {
    return sides_[side].playback.world.value(*pair.fields[side]);
  }

  [[nodiscard]] bool differs(const Pair& pair) const {
    const auto [a, b] = eventsOf(pair);
    if (a != nullptr || b != nullptr) return a == nullptr || b == nullptr || !same(pair, *a, *b);
    const auto holdsValue = [&](std::size_t i) {
      return pair.fields[i] && sides_[i].playback.world.access(*pair.fields[i]) != Access::inputOnly;
    };
    return holdsValue(0) && holdsValue(1) && !same(pair, valueOf(pair, 0), valueOf(pair, 1));
  }

  const Pair* step() {
    for (const std::uint32_t index : touched_) events_[index] = {};
    touched_.clear();
    const bool hasReloaded = sides_[0].state.carryOutReloads();
    if (sides_[1].state.carryOutReloads() || hasReloaded) pairFields();
    for (std::size_t i = 0; i < 2; ++i) {
      const Side& side = sides_[i];
      side.playback.step();
      for (const Event& event : side.playback.world.events()) {
        const std::uint32_t index =
            event.field.index() < side.pairOf.size() ? side.pairOf[event.field.index()] : none;
        if (index == none) continue;
        if (events_[index][0] == nullptr) touched_.push_back(index);
        events_[index][i] = &event.value;
      }
    }
    result_.comparedEvents += touched_.size();
    const Pair* first = nullptr;
    const auto order = [&](const Pair& pair) {
      return std::tuple(rankOf(pair), pair.side, std::string_view(pair.name));
    };
    const auto consider = [&](const Pair& pair) {
      if (differs(pair) && (first == nullptr || order(pair) <= order(*first))) first = &pair;
    };
    // The values that the files wrote count as well.
    if (sides_[0].playback.frames() == 1) std::for_each(pairs_.begin(), pairs_.end(), consider);
    for (const std::uint32_t index : touched_) consider(pairs_[index]);
    return first;
  }

  [[nodiscard]] std::uint64_t rankOf(const Pair& pair) const {
    const std::size_t i = eventsOf(pair)[0] != nullptr || !pair.fields[1] ? 0 : 1;
    return Wiring::rankOf(*sides_[i].playback.world.scene().program(), sides_[i].state[*pair.fields[i]].ref);
  }

  Divergence describe(const Pair& pair) {
    Divergence divergence{sides_[0].playback.world.time(), pair.name};
    const Events& events = eventsOf(pair);
    const bool hasEvent = events[0] != nullptr || events[1] != nullptr;
    for (std::size_t i = 0; i < 2; ++i) {
      const Scene& scene = sides_[i].playback.world.scene();
      divergence.sides[i].outcome = !pair.fields[i]        ? "has no such field"
                                    : events[i] != nullptr ? "sends " + brief(*events[i], scene)
                                    : hasEvent             ? "sends nothing"
                                                           : "holds " + brief(valueOf(pair, i), scene);
    }
    if (events[0] != nullptr && events[1] != nullptr)
      divergence.sides[1].outcome += whereListsDiffer(*events[0], *events[1], options_.within);
    for (std::size_t i = 0; i < 2; ++i) {
      if (pair.fields[i] && hasEvent)
        divergence.sides[i].explanation = explain(sides_[i].playback, *pair.fields[i], divergence.time);
    }
    return divergence;
  }

  std::array<Side, 2> sides_;
  const DiffOptions& options_;
  std::vector<Pair> pairs_;
  /// By pair, and apart from them, since each frame goes through these.
  std::vector<Events> events_;
  std::vector<std::uint32_t> touched_;
  DiffResult result_;
};

}  // namespace

DiffResult diff(Playback& a, Playback& b, const DiffOptions& options) {
  if (&a == &b || a.fps() != b.fps()) throw Error("a diff takes two playbacks with one frame rate");
  return Differ(a, b, options).run();
}

std::string toString(const DiffResult& result, std::string_view nameOfA, std::string_view nameOfB) {
  if (const std::optional<Divergence>& divergence = result.divergence) {
    std::string text =
        printable(fmt::format("{} differs at {:g} s", divergence->field, divergence->time)) + '\n';
    for (std::size_t i = 0; i < 2; ++i) {
      const Divergence::Side& side = divergence->sides[i];
      text += printable(fmt::format("  {} {}", i == 0 ? nameOfA : nameOfB, side.outcome)) + '\n' +
              toString(side.explanation, "    ");
    }
    return text;
  }
  std::string text =
      fmt::format("no difference in {} events on {} fields\n", result.comparedEvents, result.comparedFields);
  if (result.unmatched.empty()) return text;
  const List<std::string> shown =
      List<std::string>(result.unmatched).first(std::min<std::size_t>(result.unmatched.size(), 5));
  return text +
         printable(fmt::format("not compared, since one scene lacks them: {}{}", fmt::join(shown, ", "),
                               shown.size() < result.unmatched.size()
                                   ? fmt::format(" and {} more", result.unmatched.size() - shown.size())
                                   : "")) +
         '\n';
}

}  // namespace x3flow
