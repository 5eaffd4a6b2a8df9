// Connections as something to draw: a box for each node, with a row for each routed field. DOT and the report
// are both written from this.
#pragma once

#include "exporters/graph/connections.hpp"

namespace x3flow {

/// A scene's text as a label: valid UTF-8 on one line, with the middle left out of what is very long.
std::string labelOf(std::string_view text);

enum class Role : std::uint8_t { timer, sensor, script, behaviour, passive, missing };
Role roleOf(const NodeType& type);
std::string_view nameOf(Role role);

class RouteGraph {
 public:
  struct Vertex {
    /// Null for a name that was not found, or whose Inline is not loaded.
    NodeId node = NodeId::null;
    /// Within its file or PROTO; empty without DEF.
    std::string name;
    std::string type;
    Role role = Role::missing;
    std::vector<std::uint32_t> ports;
  };
  struct Port {
    std::uint32_t vertex = 0;
    std::string name;
    /// A rejected ROUTE names it, and the node has no such field.
    bool isMissing = false;
  };
  struct Edge {
    Connection connection;
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// Why it was rejected.
    std::string fault;
  };

  explicit RouteGraph(const SceneGraph& scene);

  /// These return its index. A field that is there already keeps its port.
  std::uint32_t add(const Connection& connection);
  std::uint32_t add(FieldRef field);

  const SceneGraph& graph;
  std::vector<Vertex> vertices;
  std::vector<Port> ports;
  std::vector<Edge> edges;

 private:
  std::uint32_t vertexOf(NodeId node);
  std::uint32_t absentVertex(std::uint32_t scope, const std::string& name);
  std::uint32_t portOf(std::uint32_t vertex, const std::string& name, bool isMissing = false);
  std::uint32_t rejectedEnd(std::uint32_t scope, NodeId node, const std::string& name,
                            const std::string& field);

  std::unordered_map<NodeId, std::uint32_t> vertexOfNode_;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> absent_, portByName_;
  /// By the text of their location.
  std::unordered_map<std::string, std::string_view> faults_;
};

}  // namespace x3flow
