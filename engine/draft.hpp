// A copy of a scene graph that the host is editing. It is compiled when the world next needs it.
#pragma once

#include <x3flow/detail/scene_graph.hpp>
#include <x3flow/scene.hpp>

#include <variant>

namespace x3flow {

struct AddNode {
  NodeId node;
  const NodeType* type;
  std::string name;
  std::vector<FieldValue> values;
};
/// As the contents of `owner`, with the ids that follow it.
struct AddScene {
  NodeId owner;
  Scene scene;
};
struct AddRoot {
  NodeId node;
};
struct RemoveNode {
  NodeId node;
};
struct AddRoute {
  FieldRef from, to;
};
struct RemoveRoute {
  FieldRef from, to;
};
using SceneEdit = std::variant<AddNode, AddScene, AddRoot, RemoveNode, AddRoute, RemoveRoute>;

struct EditLog {
  std::vector<SceneEdit> edits;
};

class Draft {
 public:
  explicit Draft(SceneGraph graph) : graph_(std::move(graph)) {}

  [[nodiscard]] const SceneGraph& graph() const { return graph_; }
  /// The caller has checked it.
  void apply(SceneEdit edit);
  bool hasRoute(FieldRef from, FieldRef to) { return routes().contains({from.key(), to.key()}); }
  SceneGraph finish() &&;

  /// Makes the host's edits of `old` again, in a graph that its reloader has made.
  static SceneGraph replay(const SceneGraph& old, SceneGraph reloaded);

 private:
  using RouteIndex = std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t>;

  void carryOut(const AddNode& edit);
  void carryOut(const AddScene& edit);
  void carryOut(const AddRoot& edit);
  void carryOut(const RemoveNode& edit);
  void carryOut(const AddRoute& edit);
  void carryOut(const RemoveRoute& edit);
  void sweep();
  RouteIndex& routes();
  Place place();

  SceneGraph graph_;
  std::vector<SceneEdit> log_;
  std::vector<NodeId> added_;
  std::optional<std::uint32_t> file_;
  /// The written routes, by their ends, up to `indexed_`.
  RouteIndex routes_;
  std::size_t indexed_ = 0;
};

}  // namespace x3flow
