// The graph's vertices are behaviour nodes and single routed fields. They are ordered into levels, dealt into
// lanes so that nodes which run together lie together, and given storage; then the ROUTEs become bundles and
// links.
#include "engine/compiler.hpp"

#include <x3flow/detail/program.hpp>
#include "engine/levels.hpp"

#include <numeric>

namespace x3flow {
namespace {

struct Vertex {
  FieldRef owner;
  std::uint32_t family = 0;
  /// The vertex that feeds its streamed port, if that has one source.
  std::uint32_t streamSource = none;
  PortIndex streamSourcePort = 0;
  std::uint32_t streamWires = 0;
  /// Its number in the program.
  std::uint32_t placed = none;
};

PortIndex streamedPortOf(const Behaviour& behaviour) {
  const std::vector<PortInfo>& ports = behaviour.ports;
  const auto input = std::find_if(ports.begin(), ports.end(), [&](const PortInfo& port) {
    return port.access == Access::inputOnly || &behaviour == &relayOf(port.type);
  });
  return input == ports.end() || behaviour.reactsAsOne ? noPort
                                                       : static_cast<PortIndex>(input - ports.begin());
}

class Compiler {
 public:
  explicit Compiler(Program& program) : program_(program), graph_(program.graph) {}

  void run() {
    findPassingFields();
    addBehaviourVertices();
    levels_ = levelsOf(vertices_.size(), connectVertices());
    schedule();
    for (std::uint32_t family = 0; family < program_.families.size(); ++family) allocate(family);
    addOutlets();
    route();
  }

 private:
  void findPassingFields() {
    // Only a field whose one use is as the plain target of a wire can be an alias.
    std::vector<std::pair<std::uint64_t, bool>> uses;
    for (const Wire& wire : wires_) {
      if (graph_.info(wire.from).port == noPort) uses.emplace_back(wire.from.key(), false);
      if (graph_.info(wire.to).port == noPort) uses.emplace_back(wire.to.key(), wire.edit == nullptr);
    }
    std::sort(uses.begin(), uses.end());
    program_.nodes.resize(graph_.nodes.size() + 1);
    for (auto use = uses.begin(); use != uses.end();) {
      const auto next =
          std::find_if(use, uses.end(), [&](const auto& other) { return other.first != use->first; });
      const FieldRef ref = FieldRef::ofKey(use->first);
      const bool isAlias = next - use == 1 && use->second;
      program_.passing.push_back({ref.field, isAlias, {}});
      vertexOfPassing_.push_back(isAlias ? none : addVertex(ref, relayOf(graph_.info(ref).type)));
      ++program_.nodes[indexOf(ref.node) + 1].firstPassing;
      use = next;
    }
    for (std::size_t i = 1; i < program_.nodes.size(); ++i) {
      program_.nodes[i].firstPassing += program_.nodes[i - 1].firstPassing;
    }
  }

  void addBehaviourVertices() {
    vertexOfNode_.resize(graph_.nodes.size(), none);
    for (std::uint32_t node = 0; node < graph_.nodes.size(); ++node) {
      const Behaviour* behaviour = graph_.nodes[node].type->behaviour;
      if (behaviour == nullptr || graph_.isUnloaded(NodeId{node})) continue;
      if (behaviour->reactsAsOne) {
        std::vector<NodeId>& members = members_[familyOf(*behaviour)];
        members.push_back(NodeId{node});
        if (members.size() > 1) {
          vertexOfNode_[node] = vertexOfNode_[indexOf(members.front())];
          continue;
        }
      }
      vertexOfNode_[node] = addVertex({NodeId{node}}, *behaviour);
    }
  }

  std::uint32_t addVertex(FieldRef owner, const Behaviour& behaviour) {
    vertices_.push_back({owner, familyOf(behaviour)});
    return static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  std::uint32_t familyOf(const Behaviour& behaviour) {
    const auto [entry, isNew] = familyOf_.try_emplace(&behaviour, program_.families.size());
    if (isNew) {
      Family& family = program_.families.emplace_back();
      family.behaviour = &behaviour;
      family.streamedPort = streamedPortOf(behaviour);
    }
    return entry->second;
  }

  [[nodiscard]] std::size_t passingIndexOf(FieldRef ref) const {
    return static_cast<std::size_t>(program_.passingField(ref) - program_.passing.data());
  }

  /// `none` for an alias.
  [[nodiscard]] std::uint32_t vertexOf(FieldRef ref) const {
    return graph_.info(ref).port != noPort ? vertexOfNode_[indexOf(ref.node)]
                                           : vertexOfPassing_[passingIndexOf(ref)];
  }

  [[nodiscard]] bool endsAtStreamedPort(const Wire& wire, const Vertex& target) const {
    const PortIndex port = graph_.info(wire.to).port;
    return wire.edit == nullptr && (port == noPort || port == program_.families[target.family].streamedPort);
  }

  std::vector<Arc> connectVertices() {
    std::vector<Arc> arcs;
    arcs.reserve(wires_.size());
    for (const Wire& wire : wires_) {
      const std::uint32_t to = vertexOf(wire.to);
      if (to == none) continue;
      const std::uint32_t from = vertexOf(wire.from);
      arcs.emplace_back(from, to);
      Vertex& target = vertices_[to];
      if (endsAtStreamedPort(wire, target)) {
        target.streamSource = ++target.streamWires == 1 ? from : none;
        target.streamSourcePort = graph_.info(wire.from).port;
      }
    }
    return arcs;
  }

  void schedule() {
    const auto batchKey = [&](std::uint32_t vertex) {
      const Level& level = levels_[vertex];
      return std::tuple(level.depth, level.inCycle,
                        level.inCycle ? level.component : vertices_[vertex].family);
    };
    std::vector<std::uint32_t> order(vertices_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return batchKey(a) < batchKey(b); });
    for (auto first = order.begin(); first != order.end();) {
      const auto last =
          std::find_if(first, order.end(), [&](auto it) { return batchKey(it) != batchKey(*first); });
      addBatch({first, last});
      first = last;
    }
  }

  void addBatch(std::span<std::uint32_t> batch) {
    const bool isCycle = levels_[batch.front()].inCycle;
    const auto firstUnit = static_cast<std::uint32_t>(program_.units.size());
    if (!isCycle) {
      // Nodes with one source are awake or asleep together, so they should share blocks.
      const auto source = [&](std::uint32_t vertex) {
        const std::uint32_t from = vertices_[vertex].streamSource;
        return std::pair(from == none ? noPort : vertices_[vertex].streamSourcePort,
                         from == none ? none : vertices_[from].placed);
      };
      std::stable_sort(batch.begin(), batch.end(), [&](auto a, auto b) { return source(a) < source(b); });
      // Small batches share a block; others start their own.
      Family& family = program_.families[vertices_[batch.front()].family];
      if (family.lanes.size() % blockLanes + batch.size() > blockLanes) pad(family);
    }
    for (const std::uint32_t id : batch) {
      Vertex& vertex = vertices_[id];
      if (isCycle) vertex.streamSource = none;
      const auto lane = static_cast<std::uint32_t>(program_.families[vertex.family].lanes.size());
      if (isCycle || id == batch.front() || lane % blockLanes == 0) {
        program_.units.push_back(
            {static_cast<std::uint32_t>(program_.batches.size()), vertex.family, lane / blockLanes});
      }
      vertex.placed = static_cast<std::uint32_t>(program_.units.size() - 1) * blockLanes + lane % blockLanes;
      addLanes(vertex);
    }
    program_.batches.push_back({firstUnit, static_cast<std::uint32_t>(program_.units.size()), isCycle});
  }

  void addLanes(const Vertex& vertex) {
    Family& family = program_.families[vertex.family];
    const auto addLane = [&](FieldRef owner) {
      const auto lane = static_cast<std::uint32_t>(family.lanes.size());
      family.lanes.push_back({owner, vertex.placed});
      if (graph_.typeOf(owner.node).behaviour == family.behaviour) {
        program_.nodes[indexOf(owner.node)].family = vertex.family;
        program_.nodes[indexOf(owner.node)].lane = lane;
      } else {
        program_.passing[passingIndexOf(owner)].address = {vertex.family, lane, 0};
      }
    };
    if (family.behaviour->reactsAsOne) {
      for (const NodeId member : members_[vertex.family]) addLane({member});
    } else {
      addLane(vertex.owner);
    }
  }

  static void pad(Family& family) {
    family.lanes.resize((family.lanes.size() + blockLanes - 1) / blockLanes * blockLanes);
  }

  void allocate(std::uint32_t id) {
    Family& family = program_.families[id];
    pad(family);
    const auto laneCount = static_cast<std::uint32_t>(family.lanes.size());
    for (const PortInfo& port : family.behaviour->ports) {
      const auto index = static_cast<PortIndex>(family.columns.size());
      Column& column = family.columns.emplace_back();
      if (port.access == Access::inputOnly) continue;
      column.type = port.name.empty() ? port.type : graph_.info(program_.fieldAt({id, 0, index})).type;
      column.stride = static_cast<std::uint32_t>(Store::cellSize(column.type));
      // Vector loops write the outputs of whole blocks.
      const bool isWrittenWhole = family.streamedPort != noPort && port.access == Access::outputOnly;
      column.first = {program_.slotCount, program_.initialStore.allocate(
                                              column.type, isWrittenWhole ? laneCount : family.usedLanes())};
      program_.slotCount += laneCount;
    }
    for (std::uint32_t lane = 0; lane < laneCount; ++lane) {
      for (std::size_t port = 0; port < family.columns.size() && family.lanes[lane].vertex != none; ++port) {
        const Column& column = family.columns[port];
        if (column.stride == 0 || family.behaviour->ports[port].name.empty()) continue;
        program_.initialStore.initialise(
            column.at(lane).cell,
            graph_.authored(program_.fieldAt({id, lane, static_cast<PortIndex>(port)})));
      }
    }
    if (family.behaviour->makeShared != nullptr) family.shared = family.behaviour->makeShared(family);
  }

  void addOutlets() {
    if (std::none_of(program_.batches.begin(), program_.batches.end(),
                     [](const Batch& it) { return it.isCycle; }))
      return;
    program_.outletOfSlot.resize(program_.slotCount, none);
    program_.forEachSender([&](Address address) {
      if (program_.batches[program_.batchOf(address)].isCycle) addOutlet(address);
    });
    program_.slotCount = (program_.slotCount + blockLanes - 1) / blockLanes * blockLanes;
  }

  void addOutlet(Address address) {
    const FieldInfo& field = graph_.info(program_.fieldAt(address));
    const Spot outlet{program_.slotCount++, program_.initialStore.allocate(field.type, 1)};
    program_.initialStore.initialise(outlet.cell, field.initial);
    const Spot own = program_.spotAt(address);
    const Family& family = program_.families[address.family];
    program_.outletOfSlot[own.slot] = static_cast<std::uint32_t>(program_.outlets.size());
    program_.outlets.push_back({outlet, own.cell, family.lanes[address.lane].vertex,
                                family.columns[address.port].type,
                                program_.portAt(address).access != Access::outputOnly});
  }

  void route() {
    const std::size_t vertexCount = program_.units.size() * blockLanes;
    program_.streamCells.resize(vertexCount);
    std::vector<Slot> streamSlots(vertexCount);
    program_.streamOrders.resize(vertexCount);
    program_.routeCounts.resize(program_.slotCount);
    std::vector<std::pair<Slot, Link>> links;
    for (const Wire& wire : wires_) {
      const Address sender = program_.senderOf(wire.from).value();
      const Spot from = program_.outletAt(sender);
      ++program_.routeCounts[from.slot];
      const std::uint32_t vertex = vertexOf(wire.to);
      if (vertex == none) {
        program_.passing[passingIndexOf(wire.to)].address = sender;
        continue;
      }
      const Address receiver = program_.senderOf(wire.to).value();
      Link link = program_.linkTo(receiver);
      link.from = from.cell;
      link.order = Link::orderOf(program_.portAt(receiver), false, wire.position);
      link.edit = wire.edit;
      if (vertices_[vertex].streamSource != none && endsAtStreamedPort(wire, vertices_[vertex])) {
        program_.streamCells[link.vertex] = from.cell;
        streamSlots[link.vertex] = from.slot;
        program_.streamOrders[link.vertex] = link.order;
      } else {
        links.emplace_back(from.slot, link);
      }
    }
    program_.fanouts.resize(program_.slotCount / blockLanes + 1);
    addLinks(links);
    addBundles(streamSlots);
  }

  void addLinks(std::vector<std::pair<Slot, Link>>& links) {
    std::stable_sort(links.begin(), links.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    program_.firstLink.resize(program_.slotCount + 1);
    program_.links.reserve(links.size());
    for (const auto& [slot, link] : links) {
      program_.links.push_back(link);
      ++program_.firstLink[slot + 1];
      program_.fanouts[slot / blockLanes].linked |= laneBit(slot);
    }
    std::partial_sum(program_.firstLink.begin(), program_.firstLink.end(), program_.firstLink.begin());
  }

  void addBundles(List<Slot> streamSlots) {
    std::vector<std::pair<std::uint32_t, Bundle>> bundles;
    for (std::uint32_t vertex = 0; vertex < streamSlots.size(); ++vertex) {
      const Slot slot = streamSlots[vertex];
      if (slot == 0) continue;
      const std::uint32_t unit = vertex / blockLanes;
      if (bundles.empty() || bundles.back().first != slot / blockLanes ||
          bundles.back().second.unit != unit) {
        bundles.emplace_back(slot / blockLanes, Bundle{unit});
      }
      Bundle& bundle = bundles.back().second;
      bundle.from |= laneBit(slot);
      bundle.to |= laneBit(vertex);
      bundle.toByLane[slot % blockLanes] |= laneBit(vertex);
    }
    std::stable_sort(bundles.begin(), bundles.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [block, bundle] : bundles) {
      program_.bundles.push_back(bundle);
      ++program_.fanouts[block + 1].firstBundle;
    }
    for (std::size_t i = 1; i < program_.fanouts.size(); ++i) {
      program_.fanouts[i].firstBundle += program_.fanouts[i - 1].firstBundle;
    }
  }

  Program& program_;
  const SceneGraph& graph_;
  const std::vector<Wire> wires_ = graph_.wires();
  std::vector<Vertex> vertices_;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> vertexOfNode_;
  std::vector<std::uint32_t> vertexOfPassing_;
  std::unordered_map<const Behaviour*, std::uint32_t> familyOf_;
  /// By family, for those that react as one.
  std::unordered_map<std::uint32_t, std::vector<NodeId>> members_;
};

}  // namespace

void compile(Program& program) { Compiler(program).run(); }

}  // namespace x3flow
