// Nodes, their names and their values. builder_statements.cpp has the rest.
#include "parsers/builder.hpp"

#include "engine/spelling.hpp"
#include "nodes/hanim/older_names.hpp"
#include "nodes/standard.hpp"

#include <x3flow/host_nodes.hpp>

#include <fmt/core.h>

namespace x3flow {

Builder::Builder(Library& library, Document& document) : library_(library), document_(document) {
  scopes_.emplace_back().body = &document.bodies.front();
}

Prototype* Builder::findPrototype(std::string_view name) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (scope->prototypes.empty()) continue;
    if (const auto found = scope->prototypes.find(name); found != scope->prototypes.end())
      return found->second;
  }
  return nullptr;
}

const NodeType* Builder::hostType(std::string_view name) const {
  const std::shared_ptr<const NodeTypes>& host = library_.options().nodeTypes;
  if (!host) return nullptr;
  const auto found = host->types().find(name);
  return found == host->types().end() ? nullptr : found->second.get();
}

void Builder::attachHostBehaviour(const OpenNode& node) {
  const std::shared_ptr<const NodeTypes>& host = library_.options().nodeTypes;
  if (!host || !isStandard(*node.type, "Script")) return;
  const std::string_view name = body().names->ofNode[indexOf(node.id)];
  try {
    host->attachTo(*node.ownType, name);
  } catch (const Error& error) {
    library_.sources().fail(body().nodes[indexOf(node.id)].place,
                            fmt::format("the host's behaviour does not fit {}: {}", name, error.what()));
  }
}

void Builder::warnOfUnknownType(std::string_view type, std::string_view name, std::size_t offset) {
  Spelling spelling(type);
  for (const OpenScope& scope : scopes_) {
    if (scope.prototype != nullptr && scope.prototype->name == type) {
      fail(offset, fmt::format("PROTO {} is recursive: it holds an instance of itself", type));
    }
    if (!library_.sources().worthSuggesting()) continue;
    for (const auto& entry : scope.prototypes) spelling.consider(entry.first);
  }
  if (library_.sources().worthSuggesting()) {
    for (const auto& standard : standardNodes().types()) spelling.consider(standard->name);
  }
  warn(Problem::unknownNode, offset,
       fmt::format("there is no node type {}, so this node is skipped{}", quote(type), spelling.hint()));
  if (!name.empty()) scopes_.back().skipped.emplace(name, Skipped{type});
}

void Builder::skipName(std::string_view name, std::string_view unknownType) {
  scopes_.back().skipped.emplace(name, Skipped{unknownType, true});
}

NodeId Builder::addNode(const NodeType& type, std::string_view name, std::size_t offset) {
  Body& current = body();
  const auto index = static_cast<std::uint32_t>(current.nodes.size());
  if (index >= library_.options().maxNodes) library_.failTooManyNodes(placeOf(offset));
  current.nodes.push_back({&type, placeOf(offset)});
  scopes_.back().openAt.push_back(none);
  std::string_view& keptName = current.names->ofNode.emplace_back();
  if (name.empty()) return NodeId{index};
  const auto [entry, isNew] =
      current.names->nodes.try_emplace(std::pmr::string(name, &current.names->memory), index);
  if (!isNew) {
    const Location first =
        library_.sources().locate(current.nodes[std::exchange(entry->second, index)].place);
    warn(Problem::reusedName, offset,
         fmt::format("the name {} was already given on line {}; from here on it means this node", name,
                     first.line));
  }
  keptName = entry->first;
  return NodeId{index};
}

bool Builder::beginNode(std::string_view type, std::string_view name, std::size_t offset, Prefer prefer) {
  OpenNode node{
      .type = standardNodes().find(type), .firstValue = values_.size(), .firstChild = children_.size()};
  Prototype* prototype = node.type != nullptr && prefer == Prefer::standard ? nullptr : findPrototype(type);
  if (node.type == nullptr) node.type = bareHAnimType(type);
  if (const NodeType* hosts = hostType(type)) {
    prototype = nullptr;
    node.type = hosts;
  } else if (prototype != nullptr) {
    library_.define(*prototype);
    node.type = prototype->type.get();
  } else if (node.type == nullptr) {
    warnOfUnknownType(type, name, offset);
    return false;
  } else if (node.type->isExtensible) {
    const auto own = std::make_shared<NodeType>(*node.type);
    document_.types.push_back(own);
    node.type = node.ownType = own.get();
  }
  node.id = addNode(*node.type, name, offset);
  body().hasScript |= isStandard(*node.type, "Script");
  if (prototype != nullptr || isStandard(*node.type, "Inline"))
    body().expansions.push_back({node.id, prototype});
  scopes_.back().openAt.back() = static_cast<std::uint32_t>(open_.size());
  open(node);
  return true;
}

NodeId Builder::endNode() {
  const OpenNode node = open_.back();
  attachHostBehaviour(node);
  Body& current = body();
  for (const OlderDefault& older : node.type->olderDefaults) {
    if (current.version < older.version && !positionOf(older.field)) {
      setValue(older.field, older.value, current.nodes[indexOf(node.id)].place.offset);
    }
  }
  Node& made = current.nodes[indexOf(node.id)];
  made.firstValue = static_cast<std::uint32_t>(current.values.size());
  closeValues(current.values);
  made.valueCount = static_cast<std::uint32_t>(current.values.size()) - made.firstValue;
  scopes_.back().openAt[indexOf(node.id)] = none;
  return node.id;
}

void Builder::open(const OpenNode& node) {
  open_.push_back(node);
  if (indices_.size() < open_.size()) indices_.emplace_back();
}

void Builder::placeChildren(std::span<FieldValue> values, List<std::pair<FieldIndex, NodeId>> children) {
  rooms_.assign(values.size(), {});
  for (const auto& [field, child] : children) ++rooms_[positionOf(field).value()].size;
  for (const auto& [field, child] : children) {
    const std::size_t position = positionOf(field).value();
    Value& value = values[position].value;
    Room& room = rooms_[position];
    const bool isList = isMultiple(value.type());
    if (room.next == nullptr)
      room.next = value.overwrite<NodeId>(value.type(), isList ? room.size : 1).data();
    *room.next = child;
    // An SFNode field keeps its last node.
    if (isList) ++room.next;
  }
}

void Builder::closeValues(std::vector<FieldValue>& destination) {
  const OpenNode node = open_.back();
  const std::span values = std::span(values_).subspan(node.firstValue);
  if (node.firstChild < children_.size())
    placeChildren(values, std::span(children_).subspan(node.firstChild));
  std::move(values.begin(), values.end(), std::back_inserter(destination));
  values_.resize(node.firstValue);
  children_.resize(node.firstChild);
  open_.pop_back();
}

std::string Builder::whyNoNode(std::string_view name) const {
  const OpenScope& scope = scopes_.back();
  if (const auto skipped = scope.skipped.find(name); skipped != scope.skipped.end()) {
    return fmt::format("{} is {}of the unknown type {}", name,
                       skipped->second.isWithin ? "within a node " : "", quote(skipped->second.unknownType));
  }
  Spelling spelling(name);
  if (library_.sources().worthSuggesting()) {
    for (const auto& entry : body().names->nodes) spelling.consider(entry.first);
  }
  return "no node is named " + quote(name) + spelling.hint();
}

NodeId Builder::use(std::string_view name, std::size_t offset) {
  const NodeId node = body().find(name);
  if (node == NodeId::null) return useOuter(name, offset);
  // A Script or a PROTO may refer to a node that holds it; anything else would be its own descendant.
  if (const std::uint32_t depth = scopes_.back().openAt[indexOf(node)]; depth != none) {
    const auto refers = [](const OpenNode& open) {
      return open.type->isExtensible || open.type->isPrototype;
    };
    const auto& fields = openType().fields;
    const bool mayRefer =
        std::any_of(fields.begin(), fields.end(), [](const FieldInfo& it) { return it.isReference; });
    if (!mayRefer && std::none_of(open_.begin() + depth, open_.end(), refers)) {
      fail(offset, fmt::format("USE {} is recursive: the node would hold itself", name));
    }
  }
  return node;
}

NodeId Builder::useOuter(std::string_view name, std::size_t offset) {
  for (std::size_t i = scopes_.size() - 1; scopes_.back().inInterface && i-- > 0;) {
    const NodeId outer = scopes_[i].body->find(name);
    if (outer == NodeId::null) continue;
    const NodeId placeholder = addNode(placeholderType(), "", offset);
    body().outerUses.push_back({placeholder, scopes_[i].body, outer});
    return placeholder;
  }
  const auto skipped = scopes_.back().skipped.find(name);
  const bool isUnknown = skipped == scopes_.back().skipped.end();
  // A node of an unknown type has had its own warning.
  if (isUnknown || skipped->second.isWithin) {
    warn(Problem::unknownName, offset,
         fmt::format("USE {} is skipped: {}{}", name, isUnknown ? "so far " : "", whyNoNode(name)));
  }
  return NodeId::null;
}

void Builder::addRoot(NodeId node) {
  if (node != NodeId::null) body().roots.push_back(node);
}

std::optional<FieldIndex> Builder::fieldForValue(std::string_view name, std::size_t offset) {
  name = notes_.meant(name);
  const NodeType& type = openType();
  const std::optional<FieldIndex> field = type.find(name);
  if (field && isAuthored(type.fields[*field].access)) return field;
  if (const std::optional<FieldIndex> event = type.findAny(name)) {
    const bool isInput = type.findInput(name) == event;
    warn(Problem::valueOnEvent, offset,
         fmt::format("{}.{} is {}, so a file cannot give it a value", type.name, name,
                     isInput ? "inputOnly" : "outputOnly"));
  } else {
    warn(Problem::unknownField, offset,
         fmt::format("{} has no field {}{}", type.name, quote(name),
                     library_.sources().worthSuggesting() ? type.hint(name) : ""));
  }
  return std::nullopt;
}

std::optional<FieldIndex> Builder::declareField(Access access, FieldType type, std::string_view name,
                                                std::size_t offset) {
  NodeType* own = open_.back().ownType;
  if (own == nullptr) {
    warn(Problem::unknownField, offset,
         fmt::format("{} cannot declare the field {}", openType().name, quote(name)));
    return std::nullopt;
  }
  if (own->fields.size() >= NodeType::mostFields) {
    fail(offset, fmt::format("{} declares more than {} fields", own->name, NodeType::mostFields));
  }
  return own->add({std::string(notes_.meant(name)), type, access, Value(type), true});
}

std::optional<std::size_t> Builder::positionOf(FieldIndex field) const {
  return indices_[open_.size() - 1].find(values_, open_.back().firstValue, field);
}

void Builder::setValue(FieldIndex field, Value value, std::size_t offset) {
  indices_[open_.size() - 1].set(values_, open_.back().firstValue,
                                 {field, placeOf(offset), std::move(value)});
}

void Builder::clearChildren(FieldIndex field, std::size_t offset) {
  if (positionOf(field)) {
    const auto first = children_.begin() + static_cast<std::ptrdiff_t>(open_.back().firstChild);
    children_.erase(std::remove_if(first, children_.end(), [&](const auto& it) { return it.first == field; }),
                    children_.end());
  }
  setValue(field, Value(openType().fields[field].type), offset);
}

void Builder::addChild(FieldIndex field, NodeId child, std::size_t offset) {
  if (child == NodeId::null) return;
  if (!positionOf(field)) clearChildren(field, offset);
  children_.emplace_back(field, child);
}

}  // namespace x3flow
