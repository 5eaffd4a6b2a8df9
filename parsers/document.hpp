// A file as it was read, before its PROTOs and Inlines are expanded. Node ids count from the first of a body.
#pragma once

#include <x3flow/detail/scene_graph.hpp>

#include <deque>

namespace x3flow {

class NebulaClip;
struct Body;
struct Prototype;

/// `inner IS outer`
struct IsStatement {
  FieldRef inner;
  FieldIndex outer = 0;
  Place place;
};

struct RouteEnd {
  NodeId node = NodeId::null;
  std::string nodeName;
  std::string field;
};

/// A ROUTE with an imported end, whose fields are not known until the Inline is loaded.
struct ImportedRoute {
  RouteEnd from, to;
  Place place;
  /// How many of the body's other routes come before it.
  std::size_t position = 0;
};

struct Import {
  NodeId placeholder;
  NodeId inlineNode;
  std::string exportedName;
};

/// A USE, in the default of a PROTO's field, of a node from around the declaration.
struct OuterUse {
  NodeId placeholder;
  const Body* body;
  NodeId node;
};

/// A node that brings in another body: an instance of `prototype`, or else an Inline.
struct Expansion {
  NodeId node;
  const Prototype* prototype = nullptr;
};

/// The statements of a file or of a PROTO.
struct Body {
  /// Null if no node has the name.
  [[nodiscard]] NodeId find(std::string_view name) const {
    const auto found = names->nodes.find(name);
    return found == names->nodes.end() ? NodeId::null : NodeId{found->second};
  }

  [[nodiscard]] List<FieldValue> valuesOf(const Node& node) const {
    return List<FieldValue>(values).subspan(node.firstValue, node.valueCount);
  }

  [[nodiscard]] List<IsStatement> connectionsOf(NodeId node) const {
    const auto first = std::partition_point(connections.begin(), connections.end(),
                                            [&](const IsStatement& it) { return it.inner.node < node; });
    return {first, std::find_if(first, connections.end(),
                                [&](const IsStatement& it) { return it.inner.node != node; })};
  }

  std::vector<Node> nodes;
  std::vector<FieldValue> values;
  std::vector<NodeId> roots;
  std::shared_ptr<Names> names = std::make_shared<Names>();
  std::vector<Route> routes;
  std::vector<ImportedRoute> importedRoutes;
  /// By inner node.
  std::vector<IsStatement> connections;
  /// By node.
  std::vector<Expansion> expansions;
  std::vector<Import> imports;
  std::vector<OuterUse> outerUses;
  std::vector<RejectedRoute> rejectedRoutes;
  /// Those that it declares.
  std::vector<const Prototype*> prototypes;
  int version = 0;
  bool hasScript = false;
  /// IS leads from its interface to an Inline, perhaps through other PROTOs.
  bool passesToInline = false;
};

/// A PROTO or EXTERNPROTO as it was written, before a definition or a native node took its place.
struct WrittenPrototype {
  std::shared_ptr<const NodeType> type;
  const Body* body = nullptr;
  std::vector<FieldValue> defaults;
  Value urls;
  /// How many roots of the body that declares it come before it.
  std::size_t position = 0;
};

struct Prototype {
  /// As declared; one that runs natively may have the type of a standard node.
  std::string name;
  std::shared_ptr<NodeType> type;
  /// Null if it runs natively, or if an EXTERNPROTO's definition was not found.
  const Body* body = nullptr;
  /// As written in the interface; their nodes are the body's.
  std::vector<FieldValue> defaults;
  Place place;
  bool isExternal = false;
  /// Those of an EXTERNPROTO that has not been used yet.
  std::optional<Value> urls;
  WrittenPrototype written;
};

struct Comment {
  std::uint32_t offset = 0;
  std::string text;
};

/// What a file says of itself, which only an export needs.
struct Heading {
  std::string profile;
  /// With their levels.
  std::map<std::string, int> components;
  /// By category.
  std::map<std::string, std::string> unitNames;
  /// Names and contents.
  std::vector<std::pair<std::string, std::string>> metas;
};

struct Document {
  std::uint32_t file = 0;
  /// The file's own is the first.
  std::deque<Body> bodies{1};
  std::deque<Prototype> prototypes;
  /// The PROTOs that other files can ask for: the first of each name, and for no name the very first.
  NameMap<const Prototype*> offered;
  /// The types that its PROTOs and Scripts declare.
  std::vector<std::shared_ptr<const NodeType>> types;
  /// For a Nebula file, whose scene plays it.
  std::shared_ptr<const NebulaClip> clip;
  Heading heading;
  /// In the order of the file, if the Library keeps them.
  std::vector<Comment> comments;
  /// The offsets of the faults for which something was not read, or not kept.
  std::vector<std::uint32_t> skipped;
  /// It is neither X3D nor VRML.
  bool isImported = false;
  /// It tells other browsers what x3flow's own nodes do.
  bool hasStandIns = false;
  bool isComplete = false;
};

}  // namespace x3flow
