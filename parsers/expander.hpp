// Flattens Documents into a SceneGraph: a copy of a body for each PROTO instance and each Inline.
#pragma once

#include "engine/field_values.hpp"
#include "parsers/census.hpp"

namespace x3flow {

/// What expanding a scene again must know, once its Inlines have begun to change.
struct InlineHistory {
  struct Wish {
    Value urls;
    std::uint32_t attempt = 0;
  };

  /// These outrank the `url` and `load` that were written.
  std::unordered_map<NodeId, Wish> wishes;
  /// The id of the first node of each body that an instance or Inline has ever held.
  std::map<std::pair<NodeId, const Body*>, std::uint32_t> firstNodes;
  /// Likewise for a node's helpers, by their number.
  std::map<std::pair<NodeId, std::size_t>, std::uint32_t> firstHelpers;
  std::uint32_t attempts = 1;
};

class Expander {
 public:
  Expander(Library& library, const InlineHistory& history, SceneGraph& graph)
      : library_(library), history_(history), graph_(graph), census_(library) {}

  /// Fills the graph's nodes, values, routes, scopes and forwards. Any nodes that it starts with are ids in
  /// use.
  void expandScene(const Document& document);
  /// By scope.
  [[nodiscard]] const std::vector<const Body*>& bodies() const { return bodies_; }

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
    [[nodiscard]] Value global(const Value& value) const { return shifted(value, firstNode); }
  };

  const Body* bodyOfInline(NodeId node);
  void expand(const Body& body, NodeId owner, std::uint32_t firstDefault, Place place);
  /// Returns, for each expansion, where among its values the defaults start.
  std::vector<std::uint32_t> copyNodes(const Frame& frame, NodeId owner);
  void connect(FieldRef inner, FieldRef outer, Place place, std::uint32_t scope);
  void resolvePlaceholders(const Frame& frame);
  void replacePlaceholders();
  void refuseTooManyWires() const;
  void addRoutes(const Frame& frame);
  void addImportedRoute(const Frame& frame, const ImportedRoute& route);

  Library& library_;
  const InlineHistory& history_;
  SceneGraph& graph_;
  Census census_;
  std::uint64_t nodeCount_ = 0;
  std::vector<Frame> frames_;
  /// By scope.
  std::vector<const Body*> bodies_;
  bool hasPlaceholders_ = false;
  ValueIndex gathered_;
  /// By field: the last node at which it was given a hub.
  std::vector<NodeId> lastWithHub_;
};

}  // namespace x3flow
