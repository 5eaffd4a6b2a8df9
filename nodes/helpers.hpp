// What a NodeType::addHelpers is given. Helpers are ordinary nodes, without names, and their routes ordinary
// routes, so fan-in, traces and explanations need know nothing of them.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

namespace x3flow {

class NebulaClip;

class Helpers {
 public:
  using Values = std::vector<std::pair<std::string_view, Value>>;

  Helpers(SceneGraph& scene, NodeId owner) : graph(scene), node(owner) {}
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  virtual ~Helpers() = default;

  /// Makes room for all of the node's helpers, which add() then fills.
  virtual void reserve(std::size_t count) = 0;
  /// The first of the node's `url` that names a clip. Null, after a warning, if none does.
  virtual std::shared_ptr<const NebulaClip> findClip() = 0;

  /// The graph has none yet.
  virtual Sources& sources() = 0;

  NodeId add(const NodeType& type, const Values& values);
  /// As if the file had written them.
  void give(NodeId other, const Values& values);
  void route(NodeId from, std::string_view output, NodeId to, std::string_view input);

  [[nodiscard]] const Value& value(NodeId of, std::string_view field) const {
    return graph.authored({of, graph.typeOf(of).indexOf(field)});
  }

  SceneGraph& graph;
  const NodeId node;

 protected:
  /// Starts the helpers' scope.
  void open(std::uint32_t firstNode, std::size_t count);

 private:
  std::uint32_t next_ = 0;
  std::uint32_t scope_ = 0;
};

}  // namespace x3flow
