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
    /// For a FrameAnimation.
    std::optional<std::int32_t> heldFrame;
    /// An event has bound it.
    bool isBound = false;
  };

  /// Runs the playback through the first frame at or after `time`.
  Standing(Playback& playback, double time);

  [[nodiscard]] const SceneGraph& graph() const { return *graph_; }
  /// Null if there are none.
  [[nodiscard]] const Changes* changesOf(NodeId node) const;
  /// Whether anything has changed within an instance or Inline, however deep.
  [[nodiscard]] bool hasChangedWithin(NodeId node) const { return changedOwners_.contains(node); }
  /// What an Inline has loaded, placed in the file that the URLs start from.
  [[nodiscard]] FieldValue urlsOf(NodeId node) const;
  /// What cannot go on from where it is.
  [[nodiscard]] const std::vector<Diagnostic>& stopped() const { return stopped_; }

 private:
  void run(Playback& playback, double time);
  void resume(NodeId node, RouteEnds& routed);
  void resumeTimer(NodeId node, RouteEnds& routed);
  void resumeFollower(NodeId node);
  void resumeMotion(NodeId node);
  bool isBoundAtLoad(NodeId node);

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
  void warnOfStop(NodeId node, std::string_view why);

  World& world_;
  const SceneGraph* graph_ = nullptr;
  std::unordered_map<NodeId, Changes> changes_;
  std::set<NodeId> changedOwners_;
  std::optional<World> justLoaded_;
  /// The last that each follower was sent.
  std::unordered_map<NodeId, Value> destinations_;
  std::vector<Diagnostic> stopped_;
};

}  // namespace x3flow::x3d
