// A scene as it was written, with PROTO instances and Inlines flattened: nodes, values, names and ROUTEs.
#pragma once

#include <x3flow/detail/node_type.hpp>
#include <x3flow/detail/sources.hpp>

#include <compare>
#include <functional>
#include <map>
#include <memory_resource>

namespace x3flow {

inline constexpr std::uint32_t none = 0xFFFFFFFF;

constexpr std::uint32_t indexOf(NodeId node) { return static_cast<std::uint32_t>(node); }

struct FieldRef {
  NodeId node = NodeId::null;
  FieldIndex field = 0;

  /// Unique, and ordered by node and then by field.
  [[nodiscard]] std::uint64_t key() const { return std::uint64_t{indexOf(node)} << 16U | field; }
  static FieldRef ofKey(std::uint64_t key) { return {NodeId(key >> 16U), static_cast<FieldIndex>(key)}; }
  bool operator==(const FieldRef&) const = default;
};

/// With `offset` added to each of its nodes.
Value shifted(const Value& value, std::uint32_t offset);

struct FieldValue {
  FieldIndex field = 0;
  Place place;
  Value value;
};

struct Node {
  const NodeType* type = nullptr;
  Place place;
  /// The fields that were written, as a range of SceneGraph::values. Unless many, in the order of the file.
  std::uint32_t firstValue = 0;
  std::uint32_t valueCount = 0;
  std::uint32_t scope = 0;
  /// The scope that a PROTO instance or Inline has brought in; or the node that a placeholder stands for.
  std::uint32_t contents = none;
};

struct Route {
  enum class Kind : std::uint8_t {
    written,
    /// Made by IS.
    connection,
    /// Made by IS, from an inputOutput field of an instance to a field that forwards to it.
    share,
    /// Made for a node that drives others without ROUTEs, as an HAnimMotion does joints.
    implied,
  };

  [[nodiscard]] bool isMadeByIs() const { return kind == Kind::connection || kind == Kind::share; }

  FieldRef from;
  FieldRef to;
  Place place;
  std::uint32_t scope = 0;
  Kind kind = Kind::written;
};

/// A ROUTE that was dropped with a warning, or that waits for an Inline. An end whose name was not found is
/// null.
struct RejectedRoute {
  NodeId from = NodeId::null;
  NodeId to = NodeId::null;
  std::string fromName, fromField, toName, toField;
  Place place;
  std::uint32_t scope = 0;
  bool isWaiting = false;
};

/// Events sent to one field go to another instead. This is how IS carries them.
struct Forward {
  FieldRef from;
  FieldRef to;
  Place place;
};

/// A route, once IS has carried it to a field that stores or handles its events.
struct Wire {
  FieldRef from;
  FieldRef to;
  Edit edit = nullptr;
  /// Its index in SceneGraph::routes.
  std::uint32_t position = 0;
};

/// The DEF names of one file or PROTO body, which all of its instances share. Nodes count from its first.
struct Names {
  /// Files have names by the hundred thousand, which are slow to allocate and free one by one.
  std::pmr::monotonic_buffer_resource memory{256};
  std::pmr::unordered_map<std::pmr::string, std::uint32_t, NameHash, std::equal_to<>> nodes{&memory};
  /// Empty for a node without DEF.
  std::vector<std::string_view> ofNode;
  NameMap<NodeId> exports;
};

/// One instance of a file or of a PROTO body.
struct Scope {
  /// The instance or Inline; null for the scene itself, and for a node that the host has added.
  NodeId owner = NodeId::null;
  std::uint32_t firstNode = 0;
  /// Ten times the X3D version; 20 for VRML97.
  int version = 0;
  std::shared_ptr<const Names> names;
  std::vector<NodeId> roots;
  /// What an Inline has let go keeps its ids, so that nothing dangles, but has no values and does not run.
  bool isUnloaded = false;
};

/// An Inline's wish for other contents.
struct Reload {
  NodeId node = NodeId::null;
  /// MFString; empty to unload.
  Value urls;
};

struct SceneGraph;
struct EditLog;

/// Makes a scene again with other contents in some Inlines. Every node keeps its id.
class Reloader {
 public:
  Reloader() = default;
  Reloader(const Reloader&) = default;
  Reloader(Reloader&&) = default;
  Reloader& operator=(const Reloader&) = delete;
  virtual ~Reloader() = default;

  /// A file that cannot be loaded leaves its Inline empty, with a warning.
  [[nodiscard]] virtual SceneGraph reload(const SceneGraph& old, List<Reload> wishes) const = 0;
};

struct SceneGraph {
  [[nodiscard]] const Node& operator[](NodeId node) const { return nodes[indexOf(node)]; }
  [[nodiscard]] const NodeType& typeOf(NodeId node) const { return *(*this)[node].type; }
  [[nodiscard]] const FieldInfo& info(FieldRef ref) const { return typeOf(ref.node).fields[ref.field]; }
  [[nodiscard]] List<FieldValue> valuesOf(NodeId node) const {
    return List<FieldValue>(values).subspan((*this)[node].firstValue, (*this)[node].valueCount);
  }
  /// Once a node has all its values, and before written() looks among them.
  void sortValues(NodeId node);
  /// Null unless the file gave the field a value.
  [[nodiscard]] const FieldValue* written(FieldRef ref) const;
  /// The written value, or else the default.
  [[nodiscard]] const Value& authored(FieldRef ref) const;
  /// The node itself, unless it is a placeholder. Null if that stands for nothing.
  [[nodiscard]] NodeId resolve(NodeId node) const;
  /// A PROTO instance stands in the scene graph for the first node of its body (4.4.4).
  [[nodiscard]] NodeId standsFor(NodeId node) const;

  /// The instance or Inline that holds it.
  [[nodiscard]] NodeId ownerOf(NodeId node) const { return scopes[(*this)[node].scope].owner; }
  [[nodiscard]] bool isRemoved(NodeId node) const;
  [[nodiscard]] bool isUnloaded(NodeId node) const {
    return scopes[(*this)[node].scope].isUnloaded || (!removed.empty() && isRemoved(node));
  }
  /// A standard type, or one of the host's. Throws Error.
  [[nodiscard]] const NodeType& typeNamed(std::string_view name) const;
  /// Throws Error unless the node is in the scene.
  void require(NodeId node) const;
  /// Throws Error unless the field can hold the value. `name` gives the field's name, for that.
  void requireFit(const FieldInfo& field, const Value& value, const std::function<std::string()>& name) const;
  /// With NULL, or nothing, for each node that has been removed.
  [[nodiscard]] Value withoutRemoved(Value value) const;
  /// By node: whether it lies, however deep, within the contents of one of these Inlines.
  [[nodiscard]] std::vector<bool> contentsOf(List<Reload> inlines) const;

  /// Its DEF name, or nothing.
  [[nodiscard]] std::string_view nameOf(NodeId node) const;
  /// `Outer/Inner`, with `<Type>` for a node that has no name.
  [[nodiscard]] std::string pathOf(NodeId node) const;
  [[nodiscard]] std::string pathOf(FieldRef ref) const { return pathOf(ref.node) + '.' + info(ref).name; }

  [[nodiscard]] List<Forward> forwardsOf(FieldRef ref) const;
  void sortForwards();
  /// Appends the fields that receive what is sent to `ref`, following `forwards`.
  void collectReceivers(FieldRef ref, std::vector<FieldRef>& receivers) const;
  /// The field that an event changes: `children` for addChildren, and for most fields that field itself.
  [[nodiscard]] FieldRef targetOf(FieldRef input) const;
  /// In the order of the routes.
  [[nodiscard]] std::vector<Wire> wires() const;

  std::vector<Node> nodes;
  std::vector<FieldValue> values;
  /// In the order of declaration, without repeats.
  std::vector<Route> routes;
  /// The scene's own is the first.
  std::vector<Scope> scopes;
  /// By `from`.
  std::vector<Forward> forwards;
  std::vector<RejectedRoute> rejectedRoutes;
  /// The types that the files declared.
  std::vector<std::shared_ptr<const NodeType>> declaredTypes;
  Sources sources;
  /// For each Inline that is meant to be loaded: a number that changes with each attempt.
  std::unordered_map<NodeId, std::uint32_t> loadAttempts;
  /// What a node has read from a file that is no scene.
  std::unordered_map<NodeId, std::shared_ptr<const void>> resources;
  /// Null without Inlines.
  std::shared_ptr<const Reloader> reloader;

  const Registry* standardTypes = nullptr;
  NameMap<std::shared_ptr<const NodeType>> hostTypes;
  /// The nodes that the host has added, each of which has a scope of its own, and those that it has removed.
  NameMap<NodeId> addedNames;
  std::vector<bool> removed;
  /// By FieldRef::key: those that have lost one of them.
  std::set<std::uint64_t> sweptFields;
  /// With a reloader: what has to be done again to the scenes that it makes.
  std::shared_ptr<const EditLog> edits;
};

/// Tells which fields have ROUTEs. Few checks ask, so it does no work until one does.
class RouteEnds {
 public:
  explicit RouteEnds(const SceneGraph& graph) : graph_(graph) {}
  bool contains(FieldRef field);

 private:
  const SceneGraph& graph_;
  std::vector<std::uint64_t> keys_;
};

/// What a NodeType::check sees: one node, as it was written.
struct NodeCheck {
  template <class T>
  [[nodiscard]] T get(std::string_view field) const {
    return value(field).as<T>();
  }
  [[nodiscard]] const Value& value(std::string_view field) const { return graph.authored(ref(field)); }
  [[nodiscard]] FieldRef ref(std::string_view field) const {
    return {node, graph.typeOf(node).indexOf(field)};
  }
  [[nodiscard]] bool isRouted(std::string_view field) const { return routeEnds.contains(ref(field)); }
  [[nodiscard]] NodeCheck of(NodeId other) const { return {graph, routeEnds, other}; }
  /// Names the node, and points at the field where that was written.
  void warn(Problem problem, std::string_view field, std::string_view message) const;
  /// Likewise, for what stops the load.
  [[noreturn]] void fail(std::string_view field, std::string_view message) const;

  SceneGraph& graph;
  RouteEnds& routeEnds;
  NodeId node;
};

}  // namespace x3flow
