// Turns a frame's firings into events on the fields that the host watches. It costs what was sent,
// however many fields are watched, and nothing while none is.
#pragma once

#include "engine/derivers.hpp"

#include <x3flow/world.hpp>

namespace x3flow {

class Watches {
 public:
  Watches(const Cascade& cascade, const Fields& fields, Derivers& derivers)
      : cascade_(cascade), fields_(fields), derivers_(derivers) {}

  void add(AnyField handle, FieldRef ref);

  /// Lets go of the last frame's lists, so that the next can reuse them.
  void beginFrame();
  /// The host has written to a field that no port serves.
  void noteWritten(FieldRef ref);
  void endFrame();
  /// After a restore: no events, and derived values count as seen.
  void resume();

  /// The last frame's, from before the scene changed.
  void takeEvents(Watches& old) { events_ = std::move(old.events_); }
  [[nodiscard]] List<Event> events() const { return events_; }

 private:
  /// Small, since a frame goes through as many of these as it has events.
  struct Watch {
    AnyField handle;
    FieldRef ref;
    FieldType type;
    bool isDerived;
    /// Where its routed events leave from.
    Spot outlet;
  };
  struct Derived {
    std::uint32_t watch;
    std::optional<Value> lastSeen;
  };

  const Cascade& cascade_;
  const Fields& fields_;
  Derivers& derivers_;
  std::vector<Watch> watches_;
  std::unordered_map<std::uint64_t, std::uint32_t> byField_;
  std::vector<std::uint32_t> firstOfSlot_;
  /// By watch: the next one on the same slot.
  std::vector<std::uint32_t> next_;
  std::vector<Derived> derived_;
  DirtySet hit_{0};
  std::vector<Event> events_;
};

}  // namespace x3flow
