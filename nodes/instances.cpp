#include <x3flow/instances.hpp>

#include "engine/hierarchy.hpp"
#include "engine/world_state.hpp"
#include "nodes/placement.hpp"

#include <fmt/core.h>

namespace x3flow {

class Instances::State {
 public:
  State(WorldState& world, std::size_t most) : world_(world), most_(most) {}

  bool update() {
    const Run& run = world_.settled();
    const Fields& fields = run.fields;
    const bool isRegrouped = program_ != run.scene.program() || graphRevision_ != fields.graphRevision();
    if (isRegrouped) list(run);
    const bool isStale = isRegrouped || revision_ != fields.revision();
    if (isStale) {
      placements_ = {};
      for (const NodeId node : placed_) placements_.add(fields, node);
      revision_ = fields.revision();
    }
    const bool goesOn = feed_.read(run, world_.era, [&](std::uint32_t /*number*/, FieldRef field) {
      const std::uint32_t placement = placementOf_[indexOf(field.node)];
      if (placement == none || !placements_.refresh(fields, placement, readAt_)) return;
      for (std::uint32_t i = firstInstance_[placement]; i != none; i = links_[i].next) dirty_.insert(i);
    });
    readAt_ = fields.stamp();
    for (std::uint32_t i = 0; (isRegrouped || !goesOn) && i < all.size(); i = links_[i].end) dirty_.insert(i);
    compute();
    return isRegrouped;
  }

  std::vector<Instance> all;
  std::vector<Matrix4f> matrices;
  std::vector<std::uint32_t> moved;

 private:
  struct Links {
    std::uint32_t placement = none;
    /// The next instance of the same node.
    std::uint32_t next = none;
    /// Its descendants lie between it and this.
    std::uint32_t end = 0;
  };

  void compute() {
    moved.clear();
    dirty_.drain(dirty_.first(0).value_or(none), none, [&](std::uint32_t first) {
      if (!moved.empty() && first <= moved.back()) return;
      for (std::uint32_t i = first; i < links_[first].end; ++i) {
        const std::uint32_t placement = links_[i].placement;
        const std::uint32_t parent = all[i].parent;
        const auto above = parent == none ? Affine<float>() : std::bit_cast<Affine<float>>(matrices[parent]);
        matrices[i] =
            std::bit_cast<Matrix4f>(placement == none ? above : placements_[placement].under(above));
        moved.push_back(i);
      }
    });
  }

  void list(const Run& run) {
    const SceneGraph& graph = run.graph();
    program_.reset();
    all.clear();
    links_.clear();
    placed_.clear();
    firstInstance_.clear();
    placementOf_.assign(graph.nodes.size(), none);

    // An entry without a node leaves the last one that was entered.
    std::vector<Instance> pending;
    std::vector<NodeId> path;
    std::vector<bool> isOnPath(graph.nodes.size());
    std::vector<NodeId> children = graph.scopes.front().roots;
    const auto pushChildren = [&](Instance place, bool areChoices) {
      for (; !children.empty(); children.pop_back()) {
        if (children.back() != NodeId::null)
          pending.push_back({children.back(), place.parent,
                             areChoices ? static_cast<std::int32_t>(children.size() - 1) : place.choice});
      }
    };
    pushChildren({}, false);
    for (std::size_t paths = 0; !pending.empty();) {
      Instance next = pending.back();
      pending.pop_back();
      if (next.node == NodeId::null) {
        isOnPath[indexOf(path.back())] = false;
        path.pop_back();
        continue;
      }
      if (isOnPath[indexOf(next.node)]) continue;
      if (++paths > most_) throw Error(fmt::format("USE gives the scene more than {} paths", most_));
      const NodeType& type = graph.typeOf(next.node);
      const NodeId node = next.node;
      if (isMovable(type) || choosesChild(type) || isStandard(type, "Shape"))
        next = {node, add(next, isMovable(type)), -1};
      if (isStandard(type, "Shape")) continue;
      isOnPath[indexOf(path.emplace_back(node))] = true;
      pending.emplace_back();
      appendShownChildren(run.fields, node, children);
      pushChildren(next, choosesChild(type));
    }
    for (auto i = static_cast<std::uint32_t>(all.size()); i-- > 0;) {
      if (all[i].parent != none)
        links_[all[i].parent].end = std::max(links_[all[i].parent].end, links_[i].end);
    }
    matrices.resize(all.size());
    dirty_ = DirtySet(all.size());
    program_ = run.scene.program();
    graphRevision_ = run.fields.graphRevision();
  }

  std::uint32_t add(const Instance& instance, bool isMovable) {
    const auto index = static_cast<std::uint32_t>(all.size());
    all.push_back(instance);
    Links& links = links_.emplace_back(Links{.end = index + 1});
    if (!isMovable) return index;
    std::uint32_t& placement = placementOf_[indexOf(instance.node)];
    if (placement == none) {
      placement = static_cast<std::uint32_t>(placed_.size());
      placed_.push_back(instance.node);
      firstInstance_.push_back(none);
    }
    links.placement = placement;
    links.next = std::exchange(firstInstance_[placement], index);
    return index;
  }

  WorldState& world_;
  std::size_t most_;
  ChangeFeed feed_;
  std::shared_ptr<const Program> program_;
  std::uint64_t graphRevision_ = 0;
  std::uint64_t revision_ = 0;
  Stamp readAt_ = 0;

  /// By instance.
  std::vector<Links> links_;
  DirtySet dirty_{0};
  /// By node.
  std::vector<std::uint32_t> placementOf_;
  /// By placement.
  std::vector<NodeId> placed_;
  std::vector<std::uint32_t> firstInstance_;
  Placements placements_;
};

Instances::Instances(World& world, std::size_t most)
    : state_(std::make_unique<State>(WorldState::of(world), std::min<std::size_t>(most, none - 1))) {}
Instances::Instances(Instances&& other) noexcept = default;
Instances& Instances::operator=(Instances&& other) noexcept = default;
Instances::~Instances() = default;

bool Instances::update() { return state_->update(); }
List<Instance> Instances::all() const { return state_->all; }
List<Matrix4f> Instances::matrices() const { return state_->matrices; }
List<std::uint32_t> Instances::moved() const { return state_->moved; }

}  // namespace x3flow
