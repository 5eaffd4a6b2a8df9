// Flattens Documents into a SceneGraph: a copy of a body for each PROTO instance and each Inline.
#pragma once

#include "parsers/library.hpp"

namespace x3flow {

class Expander {
 public:
  Expander(Library& library, SceneGraph& graph) : library_(library), graph_(graph) {}

  void expandScene(const Document& document);

 private:
  /// A body that is being copied.
  struct Frame {
    const Body* body;
    std::uint32_t firstNode;
    std::uint32_t scope;

    [[nodiscard]] NodeId global(NodeId local) const {
      return local == NodeId::null ? local : NodeId{firstNode + indexOf(local)};
    }
    [[nodiscard]] FieldRef global(FieldRef local) const { return {global(local.node), local.field}; }
    [[nodiscard]] Value global(const Value& value) const;
  };

  std::uint64_t sizeOf(const Body& body, Place place);
  const Body* bodyOfInline(const NodeType& type, List<FieldValue> values, std::string_view name);
  void expand(const Body& body, NodeId owner, std::uint32_t firstDefault, Place place);
  /// Returns, for each expansion, where among its values the defaults start.
  std::vector<std::uint32_t> copyNodes(const Frame& frame, NodeId owner);
  void connect(FieldRef inner, FieldRef outer, Place place, std::uint32_t scope);
  void resolvePlaceholders(const Frame& frame);
  void addRoutes(const Frame& frame);
  void addImportedRoute(const Frame& frame, const ImportedRoute& route);

  Library& library_;
  SceneGraph& graph_;
  std::vector<Frame> frames_;
  /// By scope.
  std::vector<const Body*> bodies_;
  /// Nodes after expansion; nothing while it is being counted.
  std::unordered_map<const Body*, std::optional<std::uint64_t>> sizes_;
};

}  // namespace x3flow
