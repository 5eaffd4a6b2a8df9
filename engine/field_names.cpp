#include "engine/field_names.hpp"

#include "engine/spelling.hpp"

#include <unordered_set>

namespace x3flow {
namespace {

constexpr auto npos = std::string_view::npos;

bool matches(std::string_view pattern, std::string_view text) {
  const std::size_t star = pattern.find('*');
  if (star == npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (std::size_t next = pattern.find('*'); next != npos; next = pattern.find('*')) {
    const std::size_t found = text.find(pattern.substr(0, next));
    if (found == npos) return false;
    text.remove_prefix(found + next);
    pattern.remove_prefix(next + 1);
  }
  return text.ends_with(pattern);
}

NodeId nodeNamed(const SceneGraph& graph, const Scope& scope, std::string_view name) {
  if (&scope == graph.scopes.data() && !graph.addedNames.empty()) {
    if (const auto added = graph.addedNames.find(name); added != graph.addedNames.end()) return added->second;
  }
  const auto found = scope.names->nodes.find(name);
  const NodeId node = found == scope.names->nodes.end()
                          ? NodeId::null
                          : graph.resolve(NodeId{scope.firstNode + found->second});
  return graph.isRemoved(node) ? NodeId::null : node;
}

std::vector<NodeId> nodesMatching(const SceneGraph& graph, const Scope& scope, std::string_view pattern) {
  std::vector<NodeId> found;
  if (const NodeId node = nodeNamed(graph, scope, pattern); node != NodeId::null) return {node};
  if (pattern.find('*') == npos) return found;
  for (const auto& [name, index] : scope.names->nodes) {
    if (matches(pattern, name)) found.push_back(nodeNamed(graph, scope, name));
  }
  for (const auto& [name, node] : graph.addedNames) {
    if (&scope == graph.scopes.data() && matches(pattern, name)) found.push_back(node);
  }
  std::erase(found, NodeId::null);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

// XML allows a slash in a DEF name, so the whole path is tried as a name before it is split.
void collectNodes(const SceneGraph& graph, const Scope& scope, std::string_view path,
                  std::vector<NodeId>& found) {
  const std::size_t slash = path.find('/');
  if (slash == npos || nodeNamed(graph, scope, path) != NodeId::null) {
    const std::vector<NodeId> nodes = nodesMatching(graph, scope, path);
    found.insert(found.end(), nodes.begin(), nodes.end());
    return;
  }
  for (const NodeId outer : nodesMatching(graph, scope, path.substr(0, slash))) {
    const std::uint32_t inner = graph[outer].contents;
    if (inner != none) collectNodes(graph, graph.scopes[inner], path.substr(slash + 1), found);
  }
}

[[noreturn]] void throwUnknownNode(const SceneGraph& graph, std::string_view path) {
  if (path.find('*') != npos) throw Error("no node matches " + quote(path));
  const std::size_t slash = path.rfind('/');
  const NodeId outer = slash == npos ? NodeId::null : findNode(graph, path.substr(0, slash));
  const std::uint32_t scope = outer == NodeId::null ? none : graph[outer].contents;
  Spelling spelling(scope == none ? path : path.substr(slash + 1));
  for (const auto& entry : graph.scopes[scope == none ? 0 : scope].names->nodes)
    spelling.consider(entry.first);
  throw Error("no node is named " + quote(path) + spelling.hint());
}

bool isReadable(const FieldInfo& field) { return field.access != Access::inputOnly; }

bool fieldMatches(std::string_view pattern, const FieldInfo& field) {
  return isReadable(field) && pattern.starts_with('@') == field.name.starts_with('@') &&
         matches(pattern, field.name);
}

}  // namespace

NodeId findNode(const SceneGraph& graph, std::string_view path) {
  std::vector<NodeId> found;
  if (path.find('*') == npos) collectNodes(graph, graph.scopes.front(), path, found);
  return found.empty() ? nodeNamed(graph, graph.scopes.front(), path) : found.front();
}

std::vector<NodeId> matchNodes(const SceneGraph& graph, std::string_view pattern) {
  std::vector<NodeId> nodes;
  collectNodes(graph, graph.scopes.front(), pattern, nodes);
  if (nodes.empty()) throwUnknownNode(graph, pattern);
  return nodes;
}

FieldRef findField(const SceneGraph& graph, std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == npos) throw Error(quote(name) + " is no field name, which is written Node.field");
  const NodeId node = findNode(graph, name.substr(0, dot));
  if (node == NodeId::null) throwUnknownNode(graph, name.substr(0, dot));
  return findField(graph, node, name.substr(dot + 1));
}

FieldRef findField(const SceneGraph& graph, NodeId node, std::string_view field) {
  const NodeType& type = graph.typeOf(node);
  if (const auto index = type.findAny(field)) return {node, *index};
  throw Error(graph.pathOf(node) + " (" + type.name + ") has no field " + quote(field) + type.hint(field));
}

std::vector<FieldRef> matchFields(const SceneGraph& graph, std::string_view pattern) {
  const std::size_t dot = pattern.rfind('.');
  if (dot != npos && pattern.find('*') == npos) {
    const FieldRef field = findField(graph, pattern);
    if (!isReadable(graph.info(field)))
      throw Error(graph.pathOf(field) + " is inputOnly, so it cannot be read");
    return {field};
  }
  const std::string_view path = pattern.substr(0, dot);
  const std::string_view field = dot == npos ? "*" : pattern.substr(dot + 1);
  std::vector<FieldRef> found;
  for (const NodeId node : matchNodes(graph, path)) {
    const NodeType& type = graph.typeOf(node);
    const std::optional<FieldIndex> named = type.findAny(field);
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
      const FieldInfo& info = type.fields[index];
      if (named ? index == *named && isReadable(info) : fieldMatches(field, info)) {
        found.push_back({node, static_cast<FieldIndex>(index)});
      }
    }
  }
  if (found.empty()) throw Error("no readable field matches " + quote(pattern));
  return found;
}

std::vector<FieldRef> routedFields(const SceneGraph& graph) {
  std::vector<FieldRef> fields;
  std::unordered_set<std::uint64_t> seen;
  for (const Route& route : graph.routes) {
    if (route.kind != Route::Kind::written || route.scope != 0) continue;
    for (const FieldRef end : {route.from, route.to}) {
      if (isReadable(graph.info(end)) && seen.insert(end.key()).second) fields.push_back(end);
    }
  }
  // A file such as a .bvh moves things without any.
  for (const Route& route : fields.empty() ? List<Route>(graph.routes) : List<Route>()) {
    if (route.kind == Route::Kind::implied && graph[route.to.node].scope == 0 &&
        !graph.info(route.to).name.starts_with('@') && seen.insert(route.to.key()).second)
      fields.push_back(route.to);
  }
  return fields;
}

}  // namespace x3flow
