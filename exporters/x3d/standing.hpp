// How a scene that has run differs from its files, as the values that a file would have to give for it to go
// on from there.
#pragma once

#include <x3flow/detail/scene_graph.hpp>
#include <x3flow/playback.hpp>

namespace x3flow::x3d {

class Standing {
 public:
  struct Changes {
    /// In base units. A field that IS an inputOutput one of an instance has its change there.
    std::map<FieldIndex, Value> values;
    /// Those of a timer that have their change here all the same, since other nodes share the instance's.
    std::vector<FieldIndex> detached;
    /// For a FrameAnimation.
    std::optional<std::int32_t> heldFrame;
    /// An event has bound it.
    bool isBound = false;
    /// A timer that does not loop. It is written as one that does, and is told otherwise at the load.
    bool isInLastCycle = false;
  };

  /// Runs the playback through the first frame at or after `time`.
  Standing(Playback& playback, double time);

  [[nodiscard]] const SceneGraph& graph() const { return *graph_; }
  /// Null if there are none.
  [[nodiscard]] const Changes* changesOf(NodeId node) const;
  /// Whether anything has changed within an instance or Inline, however deep.
  [[nodiscard]] bool hasChangedWithin(NodeId node) const { return changedOwners_.contains(node); }
  /// The type of the ROUTE that is written there, if it must not carry the events of the export's first
  /// frame.
  [[nodiscard]] std::optional<FieldType> echoOn(std::uint32_t scope, Place route) const;
  /// What an Inline has loaded, placed in the file that the URLs start from.
  [[nodiscard]] FieldValue urlsOf(NodeId node) const;
  /// What cannot go on from where it is.
  [[nodiscard]] const std::vector<Diagnostic>& stopped() const { return stopped_; }

 private:
  void run(Playback& playback, double time);
  void resume(NodeId node, RouteEnds& routed);
  void resumeTimer(NodeId node, RouteEnds& routed);
  void keepPhase(NodeId timer);
  void resumeFollower(NodeId node);
  void resumeMotion(NodeId node);
  bool isBoundAtLoad(NodeId node);
  bool sendsAtLoad(FieldRef output);
  void noteEchoes();
  void noteChangeIn(std::uint32_t scope);

  [[nodiscard]] FieldRef refOf(NodeId node, std::string_view field) const;
  [[nodiscard]] FieldRef hubOf(FieldRef field) const;
  [[nodiscard]] Value valueOf(NodeId node, std::string_view field) const;
  template <class T>
  [[nodiscard]] T get(NodeId node, std::string_view field) const {
    return valueOf(node, field).as<T>();
  }
  template <class T>
  void set(NodeId node, std::string_view field, const T& value) {
    const FieldRef ref = refOf(node, field);
    set(ref, Value::of(value, graph_->info(ref).type));
  }
  void set(FieldRef field, const Value& value);
  /// Likewise, for this timer alone.
  template <class T>
  void setOwn(NodeId timer, std::string_view field, const T& value);
  void warnOfStop(NodeId node, std::string_view why);

  World& world_;
  const SceneGraph* graph_ = nullptr;
  std::unordered_map<NodeId, Changes> changes_;
  std::set<NodeId> changedOwners_;
  /// By scope and offset.
  std::map<std::pair<std::uint32_t, std::uint32_t>, FieldType> echoes_;
  /// By FieldRef::key: how many fields of nodes, however deep, IS an inputOutput field of an instance.
  std::unordered_map<std::uint64_t, std::size_t> sharers_;
  std::optional<World> justLoaded_;
  /// The last that each follower was sent.
  std::unordered_map<NodeId, Value> destinations_;
  std::vector<Diagnostic> stopped_;
};

}  // namespace x3flow::x3d
