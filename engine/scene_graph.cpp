#include <x3flow/detail/scene_graph.hpp>

#include "engine/field_values.hpp"
#include "engine/images.hpp"
#include "engine/spelling.hpp"

namespace x3flow {

Value shifted(const Value& value, std::uint32_t offset) {
  if (scalarOf(value.type()) != Scalar::Node || offset == 0) return value;
  const List<NodeId> nodes = value.view<NodeId>();
  Value moved;
  std::transform(nodes.begin(), nodes.end(), moved.overwrite<NodeId>(value.type(), nodes.size()).begin(),
                 [&](NodeId node) { return node == NodeId::null ? node : NodeId{indexOf(node) + offset}; });
  return moved;
}

bool SceneGraph::isRemoved(NodeId node) const {
  for (; node != NodeId::null && !removed.empty(); node = ownerOf(node)) {
    if (indexOf(node) < removed.size() && removed[indexOf(node)]) return true;
  }
  return false;
}

const NodeType& SceneGraph::typeNamed(std::string_view name) const {
  if (const auto own = hostTypes.find(name); own != hostTypes.end()) return *own->second;
  if (const NodeType* standard = standardTypes->find(name)) return *standard;
  throw Error("there is no node type " + quote(name) + standardTypes->hint(name));
}

void SceneGraph::require(NodeId node) const {
  if (indexOf(node) >= nodes.size()) throw Error("this is no node of the scene");
  if (isRemoved(node)) throw Error(pathOf(node) + " has been removed");
}

void SceneGraph::requireFit(const FieldInfo& field, const Value& value,
                            const std::function<std::string()>& name) const {
  if (value.type() != field.type)
    throw Error(name() + " is " + x3flow::nameOf(field.type) + ", not " + x3flow::nameOf(value.type()));
  if (!value.isFinite()) throw Error(name() + " cannot take NaN or infinity");
  if (singleOf(field.type) == FieldType::SFImage && !areWholeImages(field.type, value.view<std::int32_t>()))
    throw Error(name() +
                " takes a width, a height, a number of components, and then width times height pixels");
  if (scalarOf(field.type) != Scalar::Node) return;
  for (const NodeId node : value.view<NodeId>()) {
    if (node == NodeId::null && !isMultiple(field.type)) continue;
    if (indexOf(node) >= nodes.size() || isRemoved(node))
      throw Error(name() + " was sent something that is no node of the scene");
  }
}

Value SceneGraph::withoutRemoved(Value value) const {
  if (removed.empty() || scalarOf(value.type()) != Scalar::Node) return value;
  std::vector<NodeId> kept(value.view<NodeId>().begin(), value.view<NodeId>().end());
  if (std::erase_if(kept, [&](NodeId node) { return isRemoved(node); }) == 0) return value;
  return isMultiple(value.type()) ? Value::of(List<NodeId>(kept)) : Value(FieldType::SFNode);
}

void SceneGraph::sortValues(NodeId node) {
  sortIfMany(std::span(values).subspan((*this)[node].firstValue, (*this)[node].valueCount));
}

const FieldValue* SceneGraph::written(FieldRef ref) const { return findValue(valuesOf(ref.node), ref.field); }

const Value& SceneGraph::authored(FieldRef ref) const {
  const FieldValue* value = written(ref);
  return value != nullptr ? value->value : info(ref).initial;
}

NodeId SceneGraph::resolve(NodeId node) const {
  while (node != NodeId::null && typeOf(node).isPlaceholder) node = NodeId{(*this)[node].contents};
  return node;
}

NodeId SceneGraph::standsFor(NodeId node) const {
  if (resolve(node) != NodeId::null) node = resolve(node);
  while (node != NodeId::null && typeOf(node).isPrototype && (*this)[node].contents != none) {
    const std::vector<NodeId>& body = scopes[(*this)[node].contents].roots;
    // Only a body's own node: one that it was given could be the instance again.
    if (body.empty() || typeOf(body.front()).isPlaceholder) break;
    node = body.front();
  }
  return node;
}

std::string_view SceneGraph::nameOf(NodeId node) const {
  const Scope& scope = scopes[(*this)[node].scope];
  return scope.names->ofNode[indexOf(node) - scope.firstNode];
}

std::string SceneGraph::pathOf(NodeId node) const {
  std::string path;
  for (; node != NodeId::null; node = ownerOf(node)) {
    const std::string_view name = nameOf(node);
    path.insert(
        0, (name.empty() ? '<' + typeOf(node).name + '>' : std::string(name)) + (path.empty() ? "" : "/"));
  }
  return path;
}

void SceneGraph::sortForwards() {
  std::stable_sort(forwards.begin(), forwards.end(),
                   [](const Forward& a, const Forward& b) { return a.from.key() < b.from.key(); });
}

List<Forward> SceneGraph::forwardsOf(FieldRef ref) const {
  // Only an instance's fields, and those in its body, can have any.
  if ((*this)[ref.node].scope == 0 && (*this)[ref.node].contents == none) return {};
  const auto first = std::partition_point(forwards.begin(), forwards.end(),
                                          [&](const Forward& it) { return it.from.key() < ref.key(); });
  return {first, std::find_if(first, forwards.end(), [&](const Forward& it) { return it.from != ref; })};
}

void SceneGraph::collectReceivers(FieldRef ref, std::vector<FieldRef>& receivers) const {
  const List<Forward> onward = forwardsOf(ref);
  if (onward.empty()) receivers.push_back(ref);
  for (const Forward& next : onward) collectReceivers(next.to, receivers);
}

FieldRef SceneGraph::targetOf(FieldRef input) const {
  if (info(input).edit == nullptr) return input;
  // What IS shares with an instance is changed there.
  FieldRef target{input.node, info(input).edited};
  for (List<Forward> hub = forwardsOf(target); !hub.empty(); hub = forwardsOf(target))
    target = hub.front().to;
  return target;
}

std::vector<Wire> SceneGraph::wires() const {
  std::vector<Wire> all;
  all.reserve(routes.size());
  std::vector<FieldRef> receivers;
  for (std::uint32_t position = 0; position < routes.size(); ++position) {
    const Route& route = routes[position];
    receivers.clear();
    if (route.kind == Route::Kind::share) {
      receivers.push_back(route.to);
    } else {
      collectReceivers(route.to, receivers);
    }
    for (const FieldRef to : receivers) all.push_back({route.from, targetOf(to), info(to).edit, position});
  }
  return all;
}

std::vector<bool> SceneGraph::contentsOf(List<Reload> inlines) const {
  std::vector<bool> isReloaded(nodes.size());
  for (const Reload& reload : inlines) isReloaded[indexOf(reload.node)] = true;
  // An owner's id is lower than those of its contents.
  std::vector<bool> isInside(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const NodeId owner = scopes[nodes[node].scope].owner;
    isInside[node] = owner != NodeId::null && (isReloaded[indexOf(owner)] || isInside[indexOf(owner)]);
  }
  return isInside;
}

bool RouteEnds::contains(FieldRef field) {
  if (keys_.empty()) {
    for (const Route& route : graph_.routes) keys_.insert(keys_.end(), {route.from.key(), route.to.key()});
    std::sort(keys_.begin(), keys_.end());
  }
  return std::binary_search(keys_.begin(), keys_.end(), field.key());
}

namespace {

std::pair<Place, std::string> complaintOf(const NodeCheck& check, std::string_view field,
                                          std::string_view message) {
  const SceneGraph& graph = check.graph;
  const FieldValue* value = graph.written(check.ref(field));
  const std::string_view name = graph.nameOf(check.node);
  return {value != nullptr ? value->place : graph[check.node].place,
          (name.empty() ? graph.typeOf(check.node).name : std::string(name)) + ' ' + std::string(message)};
}

}  // namespace

void NodeCheck::warn(Problem problem, std::string_view field, std::string_view message) const {
  auto [place, text] = complaintOf(*this, field, message);
  graph.sources.warn(problem, place, std::move(text));
}

void NodeCheck::fail(std::string_view field, std::string_view message) const {
  auto [place, text] = complaintOf(*this, field, message);
  graph.sources.fail(place, std::move(text));
}

}  // namespace x3flow
