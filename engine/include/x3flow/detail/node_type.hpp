// The interface of a kind of node, and the registry of those kinds.
#pragma once

#include <x3flow/value.hpp>

#include <memory>
#include <unordered_map>
#include <vector>

namespace x3flow {

struct Behaviour;
struct Derivation;
struct NodeCheck;
class Helpers;
class Senses;

using FieldIndex = std::uint16_t;
using PortIndex = std::uint8_t;
inline constexpr PortIndex noPort = 0xFF;

struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>{}(name); }
};

template <class T>
using NameMap = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

/// What an event makes of a stored value.
using Edit = Value (*)(const Value& stored, const Value& event);

struct FieldInfo {
  /// An output that nothing serves.
  [[nodiscard]] bool isSilent() const {
    return access == Access::outputOnly && port == noPort && derivation == nullptr && !isSensed;
  }

  std::string name;
  FieldType type = FieldType::SFBool;
  Access access = Access::inputOutput;
  Value initial;
  /// Its nodes are listed here and stand elsewhere in the scene graph.
  bool isReference = false;
  /// The port of the type's behaviour that serves it. Without one it only keeps and passes on its events.
  PortIndex port = noPort;
  /// For an input that only changes another field, as addChildren does children.
  Edit edit = nullptr;
  FieldIndex edited = 0;
  /// For a value such as `@world`, which is computed when it is read.
  const Derivation* derivation = nullptr;
  /// The world's Senses send on it.
  bool isSensed = false;
};

/// A default that files older than `version` have instead.
struct OlderDefault {
  int version;
  FieldIndex field;
  Value value;
};

class NodeType {
 public:
  static constexpr std::size_t mostFields = 10000;

  explicit NodeType(std::string typeName) : name(std::move(typeName)) {}

  FieldIndex add(FieldInfo field);
  void addAlias(std::string alias, FieldIndex field) { index_.emplace(std::move(alias), field); }
  void redirect(const std::string& fieldName, FieldIndex field) { index_.at(fieldName) = field; }
  /// Binds the behaviour's ports to the fields of the same names. Throws Error if one does not fit.
  void attach(const Behaviour& attached);

  /// By its declared name or an older one.
  [[nodiscard]] std::optional<FieldIndex> find(std::string_view fieldName) const;
  /// As either end of a ROUTE finds it: also with `set_` or `_changed` added or removed (V4.10.2).
  [[nodiscard]] std::optional<FieldIndex> findInput(std::string_view fieldName) const;
  [[nodiscard]] std::optional<FieldIndex> findOutput(std::string_view fieldName) const;
  /// By any of those spellings.
  [[nodiscard]] std::optional<FieldIndex> findAny(std::string_view fieldName) const;
  /// For a field that the type is known to have.
  [[nodiscard]] FieldIndex indexOf(std::string_view fieldName) const { return find(fieldName).value(); }
  /// "; did you mean ...?"
  [[nodiscard]] std::string hint(std::string_view misspelt) const;

  std::string name;
  std::string containerField = "children";
  std::vector<FieldInfo> fields;
  std::vector<OlderDefault> olderDefaults;
  const Behaviour* behaviour = nullptr;
  /// Keeps a host's behaviour alive.
  std::shared_ptr<const Behaviour> hostBehaviour;
  /// The field of each of the behaviour's ports, where it has one.
  std::vector<std::optional<FieldIndex>> portFields;
  /// Warns of values that do not fit together, once at load.
  void (*check)(NodeCheck&) = nullptr;
  /// Adds the nodes and routes through which a node drives others, once the scene has been expanded.
  void (*addHelpers)(Helpers&) = nullptr;
  /// Declared by a PROTO or EXTERNPROTO.
  bool isPrototype = false;
  /// Its nodes stand for nodes of other scopes, as the name that IMPORT gives does.
  bool isPlaceholder = false;
  /// Each node declares more fields of its own.
  bool isExtensible = false;
  /// One of its fields is a deformation.
  bool deforms = false;
  /// What the world's Senses take it for; 0 for nothing.
  std::uint8_t sense = 0;

 private:
  NameMap<FieldIndex> index_;
};

/// A PROTO may take the name of a standard node, with other fields.
inline bool isStandard(const NodeType& type, std::string_view name) {
  return !type.isPrototype && type.name == name;
}

class Registry {
 public:
  NodeType& add(std::string name);
  [[nodiscard]] const NodeType* find(std::string_view name) const;
  /// For a type that is known to exist.
  NodeType& at(std::string_view name);
  /// "; did you mean ...?"
  [[nodiscard]] std::string hint(std::string_view misspelt) const;
  [[nodiscard]] const std::vector<std::unique_ptr<NodeType>>& types() const { return types_; }

  /// Makes what runs these types' sensors in one world.
  std::unique_ptr<Senses> (*makeSenses)() = nullptr;

 private:
  std::vector<std::unique_ptr<NodeType>> types_;
  NameMap<NodeType*> byName_;
};

}  // namespace x3flow
