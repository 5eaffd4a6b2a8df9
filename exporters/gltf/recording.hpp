// What every field was during a run, and the list of what the export leaves out.
#pragma once

#include <x3flow/playback.hpp>

#include "engine/change_feed.hpp"
#include "exporters/gltf/rig.hpp"

namespace x3flow::gltf {

inline bool isGeometry(const NodeType& type) {
  return !type.isPrototype && type.containerField == "geometry";
}

/// A frame costs what has changed in it. Nodes can still be read after their Inline has let them go.
class Recording {
 public:
  struct Step {
    Frame frame;
    Value value;
  };

  /// The playback's frame `from` becomes frame 0.
  Recording(Playback& playback, std::uint64_t from);
  void runThrough(std::uint64_t last);
  /// As they are after the frames so far.
  [[nodiscard]] const Fields& latest();
  /// Curves and morphs are complete only after this.
  void finish();

  /// One in which the node is loaded.
  [[nodiscard]] const SceneGraph& graphOf(NodeId node) const;
  [[nodiscard]] const NodeType& typeOf(NodeId node) const { return graphOf(node).typeOf(node); }
  [[nodiscard]] NodeId standsFor(NodeId node) const;
  [[nodiscard]] bool is(NodeId node, std::string_view type) const {
    return node != NodeId::null && isStandard(typeOf(node), type);
  }

  /// Its path if it has a DEF name; or else what its `name` field says, or its type.
  [[nodiscard]] std::string nameOf(NodeId node) const;

  /// A field in frame 0.
  [[nodiscard]] const Value& first(NodeId node, std::string_view field) const;
  /// Likewise, for what glTF cannot animate. If it changed later, that is named as left out.
  const Value& still(NodeId node, std::string_view field);
  template <class T>
  T get(NodeId node, std::string_view field) {
    return still(node, field).as<T>();
  }
  /// The node that an SFNode field holds. Null also if there is no such field.
  NodeId child(NodeId node, std::string_view field);
  /// For a field that places a node, colours a material or weighs a displacer.
  [[nodiscard]] Curve curve(NodeId node, std::string_view field) const;
  /// For a field that holds nodes, chooses among them or hides them. The first step is in frame 0.
  [[nodiscard]] std::vector<Step> steps(NodeId node, std::string_view field) const;
  /// Likewise, the roots of an Inline's file.
  [[nodiscard]] std::vector<Step> contents(NodeId node) const { return contents_.at(node); }
  /// Those of a Coordinate, a Normal or a node that generates points, in frame 0; and how they changed, or
  /// null.
  const Value& vectors(NodeId holder);
  [[nodiscard]] const Morph* morph(NodeId holder) const;
  /// Null for a node that is no humanoid with a skin.
  [[nodiscard]] const Rig* rig(NodeId node) const;

  /// Completes a sentence about the node.
  void warn(NodeId node, std::string_view message);
  /// In the order of the files.
  [[nodiscard]] std::vector<Diagnostic> warnings() const;

 private:
  struct History {
    Value first;
    bool varies = false;
    bool isOfGenerator = false;
    /// At most one of these three is kept.
    std::optional<Curve> curve;
    std::unique_ptr<Morph> morph;
    std::vector<Step> steps;

    Tap tap;
    /// The era and the revision in which the tap holds.
    std::pair<std::uint64_t, std::uint64_t> tappedIn;
  };

  void record(Run& run, Frame frame);
  void meetScene(Run& run, Frame frame);
  History& historyOf(const Fields& fields, FieldRef ref, Frame frame);
  void expectInterpolators(const Fields& fields, FieldRef ref, Morph& morph);
  void note(const Fields& fields, FieldRef ref, History& history, Frame frame);
  void regenerate(const Fields& fields, NodeId node, Frame frame);
  [[nodiscard]] const History* find(FieldRef ref) const;
  [[nodiscard]] FieldRef refOf(NodeId node, std::string_view field) const {
    return {node, typeOf(node).indexOf(field)};
  }

  Playback& playback_;
  std::uint64_t from_;
  WorldState& world_;
  ChangeFeed feed_;
  std::uint64_t era_ = 0;
  /// Each that brought new nodes.
  std::vector<Scene> scenes_;
  /// By FieldRef::key, and by the feed's numbers.
  std::unordered_map<std::uint64_t, History> histories_;
  std::vector<History*> numbered_;
  /// The fields that are routed to each, by FieldRef::key. Made when first needed.
  std::multimap<std::uint64_t, FieldRef> senders_;
  std::unordered_map<NodeId, std::vector<Step>> contents_;
  std::unordered_map<NodeId, Rig> rigs_;
  /// The nodes that generate points and have changed: in the run, and in this frame.
  std::unordered_map<NodeId, Morph> generated_;
  std::set<NodeId> stirred_;
  std::unordered_map<NodeId, Value> vectors_;
  /// Whether it is in another file than the scene's; the file, line and column; and the message.
  std::set<std::tuple<bool, std::string, std::uint32_t, std::uint32_t, std::string>> warnings_;
};

}  // namespace x3flow::gltf
