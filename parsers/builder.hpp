// Makes a Document of what a reader finds. DEF and USE, PROTO and IS, ROUTE, IMPORT and EXPORT mean the same
// in every encoding, so they are all here. Offsets are bytes of the file, and views must outlive finish().
#pragma once

#include "engine/field_values.hpp"
#include "parsers/export_notes.hpp"
#include "parsers/library.hpp"

namespace x3flow {

struct RouteText {
  std::string_view fromNode, fromField, toNode, toField;
  std::size_t offset = 0;
};

class Builder {
 public:
  Builder(Library& library, Document& document);

  void setVersion(int version) { document_.bodies.front().version = version; }
  void setUnit(std::string_view category, std::string_view name, double factor, std::size_t offset);
  void setProfile(std::string_view name) { document_.heading.profile = name; }
  void addComponent(std::string_view name, std::string_view level);
  void addMeta(std::string_view name, std::string_view content);
  /// In the order of the file.
  void addComment(std::string_view text, std::size_t offset);

  // Nodes. Between beginNode() and endNode(), and in a PROTO's interface, a node is open.

  /// Where a name is both, a PROTO goes before a standard node unless the encoding says otherwise.
  enum class Prefer : std::uint8_t { prototype, standard };
  /// False, after a warning, if the type is unknown: then nothing is open, and the reader skips the node.
  bool beginNode(std::string_view type, std::string_view name, std::size_t offset,
                 Prefer prefer = Prefer::prototype);
  /// For a DEF within a node that is being skipped.
  void skipName(std::string_view name, std::string_view unknownType);
  NodeId endNode();
  /// Null, after a warning, if there is no such node.
  NodeId use(std::string_view name, std::size_t offset);
  void addRoot(NodeId node);

  // The fields of the open node.

  [[nodiscard]] const NodeType& openType() const { return *open_.back().type; }
  [[nodiscard]] const NodeType& typeOf(NodeId node) const { return *body().nodes[indexOf(node)].type; }
  /// Nothing, after a warning, if it has no such field or that takes no value.
  std::optional<FieldIndex> fieldForValue(std::string_view name, std::size_t offset);
  /// In an interface or a Script. Nothing, after a warning, elsewhere.
  std::optional<FieldIndex> declareField(Access access, FieldType type, std::string_view name,
                                         std::size_t offset);
  void setValue(FieldIndex field, Value value, std::size_t offset);
  /// The field's old nodes are forgotten.
  void clearChildren(FieldIndex field, std::size_t offset);
  void addChild(FieldIndex field, NodeId child, std::size_t offset);
  /// `field IS interfaceField`
  void connect(std::string_view field, std::string_view interfaceField, std::size_t offset);

  // Statements.

  /// Opens the interface of a PROTO or EXTERNPROTO. Then come beginBody() and endProto(), or
  /// endExternProto().
  void beginInterface(std::string_view name, std::size_t offset);
  void beginBody();
  void endProto();
  void endExternProto(Value urls);
  void route(const RouteText& route);
  void importNode(std::string_view inlineName, std::string_view exportedName, std::string_view as,
                  std::size_t offset);
  void exportNode(std::string_view name, std::string_view as, std::size_t offset);
  /// At the end of the file.
  void finish();

  [[nodiscard]] Place placeOf(std::size_t offset) const {
    return {document_.file, static_cast<std::uint32_t>(offset)};
  }
  void warn(Problem problem, std::size_t offset, std::string message) {
    if (problem != Problem::reusedName) document_.skipped.push_back(placeOf(offset).offset);
    library_.sources().warn(problem, placeOf(offset), std::move(message));
  }
  [[noreturn]] void fail(std::size_t offset, std::string message) const {
    library_.sources().fail(placeOf(offset), std::move(message));
  }
  /// Readers hold one of these for each level that they recurse.
  [[nodiscard]] Library::Nesting nest(std::size_t offset) { return {library_, placeOf(offset)}; }
  Library& library() { return library_; }

 private:
  struct OpenNode {
    /// Null for an interface.
    NodeId id = NodeId::null;
    const NodeType* type = nullptr;
    /// The type, where the node declares fields.
    NodeType* ownType = nullptr;
    std::size_t firstValue = 0;
    std::size_t firstChild = 0;
  };
  /// For the children of one field.
  struct Room {
    std::size_t size = 0;
    NodeId* next = nullptr;
  };
  struct PendingRoute {
    RouteText text;
    NodeId from, to;
  };
  struct PendingExport {
    std::string_view name, as;
    std::size_t offset;
  };
  struct Skipped {
    std::string_view unknownType;
    /// That is the type of a node around it, and not its own.
    bool isWithin = false;
  };
  /// The file, or a PROTO that is being declared.
  struct OpenScope {
    Body* body = nullptr;
    Prototype* prototype = nullptr;
    bool inInterface = false;
    NameMap<Prototype*> prototypes;
    std::vector<PendingRoute> routes;
    std::vector<PendingExport> exports;
    /// The DEF names of nodes that were skipped.
    NameMap<Skipped> skipped;
    /// For each node: its depth in open_ while it is open, or else `none`.
    std::vector<std::uint32_t> openAt;
  };

  [[nodiscard]] Body& body() const { return *scopes_.back().body; }
  Prototype* findPrototype(std::string_view name);
  [[nodiscard]] const NodeType* hostType(std::string_view name) const;
  void attachHostBehaviour(const OpenNode& node);
  void warnOfUnknownType(std::string_view type, std::string_view name, std::size_t offset);
  NodeId addNode(const NodeType& type, std::string_view name, std::size_t offset);
  NodeId useOuter(std::string_view name, std::size_t offset);
  [[nodiscard]] std::string whyNoNode(std::string_view name) const;
  void open(const OpenNode& node);
  /// Among the open node's values.
  [[nodiscard]] std::optional<std::size_t> positionOf(FieldIndex field) const;
  void placeChildren(std::span<FieldValue> values, List<std::pair<FieldIndex, NodeId>> children);
  void closeValues(std::vector<FieldValue>& destination);
  void closeScope();
  void resolveRoute(const PendingRoute& route);
  void offer(Prototype& prototype);

  Library& library_;
  Document& document_;
  ExportNotes notes_;
  std::vector<OpenScope> scopes_;
  std::vector<OpenNode> open_;
  /// Those of all open nodes, innermost last.
  std::vector<FieldValue> values_;
  std::vector<std::pair<FieldIndex, NodeId>> children_;
  /// By depth in open_.
  std::vector<ValueIndex> indices_;
  std::vector<Room> rooms_;
};

}  // namespace x3flow
