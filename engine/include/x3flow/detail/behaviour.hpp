// What the engine knows of a kind of behaviour: its ports, and how to make the kernel that runs it.
#pragma once

#include <x3flow/detail/node_type.hpp>

#include <bit>

namespace x3flow {

class Cascade;
struct Family;

/// Nodes of one behaviour lie side by side in lanes, sixteen to a block.
inline constexpr std::uint32_t blockLanes = 16;
using LaneMask = std::uint16_t;
inline constexpr LaneMask allLanes = 0xFFFF;

constexpr LaneMask laneBit(std::uint32_t lane) { return static_cast<LaneMask>(1U << (lane % blockLanes)); }

/// As a table, so that loops over all lanes vectorise.
inline constexpr std::array<LaneMask, blockLanes> laneBits{1,   2,   4,    8,    16,   32,   64,    128,
                                                           256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

constexpr void setLane(LaneMask& lanes, std::uint32_t lane, bool isIn) {
  lanes = isIn ? lanes | laneBit(lane) : static_cast<LaneMask>(lanes & ~laneBit(lane));
}

template <class Visitor>
void forEachLane(unsigned lanes, Visitor&& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

struct PortOptions {
  /// Its events go before all others of the timestamp, as stopTime's do.
  bool first = false;
  /// The node decides whether an event is stored. Otherwise it is stored and sent on before the node reacts.
  bool guarded = false;
  /// A stored field that the node changes of its own accord.
  bool spontaneous = false;
};

struct PortInfo {
  /// The field's name; empty for state that is no field.
  std::string_view name;
  FieldType type = FieldType::SFBool;
  Access access = Access::inputOnly;
  PortOptions options;
};

/// The lanes of one block that have something to do.
struct Job {
  std::uint32_t unit = 0;
  std::uint32_t block = 0;
  /// Their streamed port has an event.
  LaneMask streamed = 0;
  /// They have other events.
  LaneMask addressed = 0;
  /// They asked to be woken.
  LaneMask woken = 0;

  [[nodiscard]] LaneMask lanes() const { return streamed | addressed | woken; }
};

/// Runs all the nodes of one behaviour in one world, and holds whatever state they have beyond their fields.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = default;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  [[nodiscard]] virtual std::unique_ptr<Kernel> clone() const = 0;
  /// Takes all the state of a clone, and keeps its own memory.
  virtual void assign(const Kernel& clone) = 0;
  /// Prepares a node before its first frame.
  virtual void start(Cascade& cascade, std::uint32_t lane) = 0;
  /// Takes over a node's state from the kernel that ran it before the scene changed. Its fields come
  /// separately.
  virtual void adopt(const Kernel& old, std::uint32_t oldLane, std::uint32_t lane) = 0;
  /// The jobs do not depend on each other.
  virtual void run(Cascade& cascade, List<Job> jobs) = 0;
};

/// For a kernel whose nodes have no state beyond their fields.
template <class Self>
class StatelessKernel : public Kernel {
 public:
  [[nodiscard]] std::unique_ptr<Kernel> clone() const override {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }
  void assign(const Kernel& /*clone*/) override {}
  void start(Cascade& /*cascade*/, std::uint32_t /*lane*/) override {}
  void adopt(const Kernel& /*old*/, std::uint32_t /*oldLane*/, std::uint32_t /*lane*/) override {}

 private:
  friend Self;
  StatelessKernel() = default;
  StatelessKernel(const StatelessKernel&) = default;
};

struct Behaviour {
  std::vector<PortInfo> ports;
  std::unique_ptr<Kernel> (*makeKernel)(const Family&) = nullptr;
  /// The node that each lane starts as a copy of, if that is not a default one.
  std::shared_ptr<const void> original;
  /// Makes Family::shared.
  std::shared_ptr<void> (*makeShared)(const Family&) = nullptr;
  /// All of a scene's nodes with this behaviour react together, as the members of a binding stack do.
  bool reactsAsOne = false;
  /// Its nodes may send without having been sent an event.
  bool actsByItself = false;
};

/// The behaviour of a routed field that only keeps its events and passes them on.
const Behaviour& relayOf(FieldType type);

}  // namespace x3flow
