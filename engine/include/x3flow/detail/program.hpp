// A scene's ROUTEs, compiled: where each value lies, who hears of it, and in what order nodes run.
// A Program never changes, and every world of its scene shares it.
#pragma once

#include <x3flow/detail/behaviour.hpp>
#include <x3flow/detail/scene_graph.hpp>
#include <x3flow/detail/store.hpp>

#include <map>
#include <mutex>
#include <typeindex>

namespace x3flow {

/// Something that can send, and so has a record of when it last did. Slot 0 never sends.
using Slot = std::uint32_t;

struct Spot {
  Slot slot = 0;
  Cell cell = 0;
};

/// One port of all the lanes of a family. An input has none: its events are read where they were sent.
struct Column {
  [[nodiscard]] Spot at(std::uint32_t lane) const { return {first.slot + lane, first.cell + lane * stride}; }

  Spot first;
  std::uint32_t stride = 0;
  FieldType type = FieldType::SFBool;
};

/// Everything in a scene that has one behaviour.
struct Family {
  struct Lane {
    /// The node, which is null in padding; for a relay, also the field.
    FieldRef owner;
    /// Its unit times sixteen, plus its place in the block.
    std::uint32_t vertex = none;
  };

  /// Without the padding at the end.
  [[nodiscard]] std::size_t usedLanes() const {
    return static_cast<std::size_t>(
        lanes.rend() -
        std::find_if(lanes.rbegin(), lanes.rend(), [](const Lane& it) { return it.vertex != none; }));
  }

  const Behaviour* behaviour = nullptr;
  /// Padded to whole blocks.
  std::vector<Lane> lanes;
  std::vector<Column> columns;
  /// The first input. Where it has one source, its events come a block at a time, in bundles.
  PortIndex streamedPort = noPort;
  /// What the kernels of all worlds share. They guard it themselves.
  std::shared_ptr<void> shared;
};

/// What is scheduled: those lanes of a block that belong to one batch.
struct Unit {
  std::uint32_t batch = 0;
  std::uint32_t family = 0;
  std::uint32_t block = 0;
};

/// Units that run together: those of one family and level, or the nodes of one cycle, a unit each.
struct Batch {
  std::uint32_t firstUnit = 0;
  std::uint32_t endUnit = 0;
  bool isCycle = false;
};

/// An event's way to a port.
struct Link {
  /// Events reach a node by ascending order.
  static std::uint32_t orderOf(const PortInfo& port, bool fromHost, std::size_t position) {
    return (port.options.first ? 0 : 1U << 31U) | (fromHost ? 0 : 1U << 30U) |
           static_cast<std::uint32_t>(position);
  }

  Cell from = 0;
  std::uint32_t order = 0;
  std::uint32_t vertex = 0;
  std::uint32_t lane = 0;
  Edit edit = nullptr;
  PortIndex port = 0;
};

/// All the ROUTEs from one block of slots to the streamed ports of one unit.
struct Bundle {
  [[nodiscard]] LaneMask reachOf(LaneMask fired) const {
    LaneMask reached = 0;
    for (std::uint32_t lane = 0; lane < blockLanes; ++lane)
      reached |= (fired & laneBits[lane]) != 0 ? toByLane[lane] : LaneMask{0};
    return reached;
  }

  std::uint32_t unit = 0;
  LaneMask from = 0;
  LaneMask to = 0;
  std::array<LaneMask, blockLanes> toByLane{};
};

/// What leaves a block of slots.
struct Fanout {
  std::uint32_t firstBundle = 0;
  /// The slots that have links.
  LaneMask linked = 0;
};

/// A port of one lane.
struct Address {
  std::uint32_t family = 0;
  std::uint32_t lane = 0;
  PortIndex port = 0;
};

/// A routed field that no behaviour serves.
struct PassingField {
  FieldIndex field = 0;
  /// It has one source and no ROUTE leaves it, so it reads that source's cell and is never scheduled.
  bool isAlias = false;
  /// Its relay, or the port that it is an alias of.
  Address address;
};

struct Program {
  explicit Program(SceneGraph compiled);

  /// The field's own port, if it has one.
  [[nodiscard]] std::optional<Address> addressOf(FieldRef ref) const;
  /// The port whose events the field sends: its own, or the one that it is an alias of.
  [[nodiscard]] std::optional<Address> senderOf(FieldRef ref) const;
  [[nodiscard]] const PassingField* passingField(FieldRef ref) const;
  [[nodiscard]] List<PassingField> passingFieldsOf(NodeId node) const {
    return {passing.data() + nodes[indexOf(node)].firstPassing,
            passing.data() + nodes[indexOf(node) + 1].firstPassing};
  }
  [[nodiscard]] FieldRef fieldAt(Address address) const;
  [[nodiscard]] const PortInfo& portAt(Address address) const {
    return families[address.family].behaviour->ports[address.port];
  }
  [[nodiscard]] Spot spotAt(Address address) const {
    return families[address.family].columns[address.port].at(address.lane);
  }
  /// Where a port's events leave from: its own spot, except in a cycle.
  [[nodiscard]] Spot outletAt(Address address) const;
  /// With no source or order yet.
  [[nodiscard]] Link linkTo(Address address) const;

  /// Visits each port that can send.
  template <class Visitor>
  void forEachSender(Visitor&& visit) const {
    for (std::uint32_t id = 0; id < families.size(); ++id) {
      const Family& family = families[id];
      for (std::size_t port = 0; port < family.columns.size(); ++port) {
        if (!sends(family.behaviour->ports[port].access)) continue;
        for (std::uint32_t lane = 0; lane < family.lanes.size(); ++lane) {
          if (family.lanes[lane].vertex != none) visit(Address{id, lane, static_cast<PortIndex>(port)});
        }
      }
    }
  }
  [[nodiscard]] std::uint32_t batchOf(Address address) const {
    return units[families[address.family].lanes[address.lane].vertex / blockLanes].batch;
  }

  /// Something costly that all worlds can share, made by the first that asks for it. There is one T for each
  /// key.
  template <class T, class Make>
  std::shared_ptr<const T> cached(FieldRef key, Make&& make) const {
    const std::scoped_lock lock(cacheMutex_);
    std::shared_ptr<const void>& entry = cache_[{typeid(T), key.key()}];
    if (!entry) entry = make();
    return std::static_pointer_cast<const T>(entry);
  }

  /// In a cycle a stored field may take a value that it does not send, so what it sent is kept apart.
  struct Outlet {
    Spot spot;
    /// The port's own.
    Cell cell = 0;
    std::uint32_t vertex = 0;
    FieldType type = FieldType::SFBool;
    bool isStored = false;
  };

  SceneGraph graph;
  std::vector<Family> families;
  /// In an order in which every event goes forwards, or stays within a cycle.
  std::vector<Unit> units;
  std::vector<Batch> batches;
  Store initialStore;
  Slot slotCount = blockLanes;

  /// By block of slots, with one more to end the last range.
  std::vector<Fanout> fanouts;
  std::vector<Bundle> bundles;
  /// By slot, likewise.
  std::vector<std::uint32_t> firstLink;
  std::vector<Link> links;
  /// By slot: the ROUTEs that its events travel.
  std::vector<std::uint32_t> routeCounts;

  /// By vertex: the source of its streamed port.
  std::vector<Cell> streamCells;
  std::vector<std::uint32_t> streamOrders;

  std::vector<Outlet> outlets;
  /// By the slot of a port, or empty without cycles.
  std::vector<std::uint32_t> outletOfSlot;

  /// By node, with one more to end the last range.
  struct NodeEntry {
    std::uint32_t family = none;
    std::uint32_t lane = 0;
    std::uint32_t firstPassing = 0;
  };
  std::vector<NodeEntry> nodes;
  /// By node and then by field.
  std::vector<PassingField> passing;

 private:
  mutable std::mutex cacheMutex_;
  mutable std::map<std::pair<std::type_index, std::uint64_t>, std::shared_ptr<const void>> cache_;
};

}  // namespace x3flow
