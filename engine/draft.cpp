#include "engine/draft.hpp"

#include <x3flow/detail/program.hpp>

namespace x3flow {
namespace {

constexpr int newestVersion = 40;

std::uint32_t sizeOf(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

}  // namespace

void Draft::apply(SceneEdit edit) {
  std::visit([&](const auto& it) { carryOut(it); }, edit);
  if (graph_.reloader) log_.push_back(std::move(edit));
}

Place Draft::place() {
  if (!file_) file_ = graph_.sources.add("(added by the host)", {});
  return {*file_, 0};
}

void Draft::carryOut(const AddNode& edit) {
  const auto names = std::make_shared<Names>();
  names->ofNode.emplace_back(names->nodes.emplace(edit.name, 0).first->first);
  if (!edit.name.empty()) graph_.addedNames.insert_or_assign(edit.name, edit.node);
  graph_.nodes.resize(std::max<std::size_t>(graph_.nodes.size(), indexOf(edit.node) + 1));
  graph_.nodes[indexOf(edit.node)] = {edit.type, place(), sizeOf(graph_.values), sizeOf(edit.values),
                                      sizeOf(graph_.scopes)};
  graph_.scopes.push_back({NodeId::null, indexOf(edit.node), newestVersion, names});
  for (const FieldValue& value : edit.values) graph_.values.push_back({value.field, place(), value.value});
  graph_.sortValues(edit.node);
  added_.push_back(edit.node);
}

void Draft::carryOut(const AddScene& edit) {
  const SceneGraph& other = edit.scene.program()->graph;
  const std::uint32_t firstNode = indexOf(edit.owner) + 1;
  const std::uint32_t firstScope = sizeOf(graph_.scopes);
  const std::uint32_t firstValue = sizeOf(graph_.values);
  const std::uint32_t firstFile = graph_.sources.append(other.sources);
  const auto node = [&](NodeId id) { return id == NodeId::null ? id : NodeId{indexOf(id) + firstNode}; };
  const auto field = [&](FieldRef ref) { return FieldRef{node(ref.node), ref.field}; };
  const auto at = [&](Place place) { return Place{place.file + firstFile, place.offset}; };

  graph_.nodes[indexOf(edit.owner)].contents = firstScope;
  graph_.nodes.resize(std::max(graph_.nodes.size(), firstNode + other.nodes.size()));
  std::transform(
      other.nodes.begin(), other.nodes.end(), graph_.nodes.begin() + firstNode, [&](const Node& it) {
        const std::uint32_t contents =
            it.contents == none ? none : it.contents + (it.type->isPlaceholder ? firstNode : firstScope);
        return Node{it.type,       at(it.place),          it.firstValue + firstValue,
                    it.valueCount, it.scope + firstScope, contents};
      });
  for (const FieldValue& it : other.values)
    graph_.values.push_back({it.field, at(it.place), shifted(it.value, firstNode)});
  for (const Route& it : other.routes)
    graph_.routes.push_back({field(it.from), field(it.to), at(it.place), it.scope + firstScope, it.kind});
  for (const Scope& it : other.scopes) {
    Scope& scope = graph_.scopes.emplace_back(it);
    scope.owner = it.owner == NodeId::null ? edit.owner : node(it.owner);
    scope.firstNode += firstNode;
    std::transform(it.roots.begin(), it.roots.end(), scope.roots.begin(), node);
  }
  for (const Forward& it : other.forwards)
    graph_.forwards.push_back({field(it.from), field(it.to), at(it.place)});
  for (const auto& [reader, resource] : other.resources)
    graph_.resources.insert_or_assign(node(reader), resource);
  for (const auto& [inlined, attempt] : other.loadAttempts)
    graph_.loadAttempts.emplace(node(inlined), attempt);
  for (std::uint32_t i = 0; i < other.removed.size(); ++i) {
    if (other.removed[i]) carryOut(RemoveNode{node(NodeId{i})});
  }
  graph_.declaredTypes.insert(graph_.declaredTypes.end(), other.declaredTypes.begin(),
                              other.declaredTypes.end());
  for (const auto& [name, type] : other.hostTypes) graph_.declaredTypes.push_back(type);
}

void Draft::carryOut(const AddRoot& edit) { graph_.scopes.front().roots.push_back(edit.node); }

void Draft::carryOut(const RemoveNode& edit) {
  if (const auto named = graph_.addedNames.find(graph_.nameOf(edit.node));
      named != graph_.addedNames.end() && named->second == edit.node)
    graph_.addedNames.erase(named);
  graph_.removed.resize(graph_.nodes.size());
  graph_.removed[indexOf(edit.node)] = true;
}

Draft::RouteIndex& Draft::routes() {
  for (; indexed_ < graph_.routes.size(); ++indexed_) {
    const Route& route = graph_.routes[indexed_];
    if (route.kind == Route::Kind::written)
      routes_.emplace(std::pair(route.from.key(), route.to.key()), indexed_);
  }
  return routes_;
}

void Draft::carryOut(const AddRoute& edit) {
  if (!hasRoute(edit.from, edit.to)) graph_.routes.push_back({edit.from, edit.to, place()});
}

void Draft::carryOut(const RemoveRoute& edit) {
  if (const auto found = routes().extract({edit.from.key(), edit.to.key()}))
    graph_.routes[found.mapped()].from = {};
}

// A removed node keeps its id, so that nothing dangles, but nothing leads to it.
void Draft::sweep() {
  std::vector<FieldValue> values;
  for (std::uint32_t index = 0; index < graph_.nodes.size(); ++index) {
    const NodeId id{index};
    const std::uint32_t first = sizeOf(values);
    for (const FieldValue& it : graph_.isRemoved(id) ? List<FieldValue>() : graph_.valuesOf(id)) {
      values.push_back({it.field, it.place, graph_.withoutRemoved(it.value)});
      if (values.back().value != it.value) graph_.sweptFields.insert(FieldRef{id, it.field}.key());
    }
    graph_.nodes[index].firstValue = first;
    graph_.nodes[index].valueCount = sizeOf(values) - first;
  }
  graph_.values = std::move(values);
  for (Scope& scope : graph_.scopes)
    std::erase_if(scope.roots, [&](NodeId node) { return graph_.isRemoved(node); });
  std::erase_if(graph_.forwards, [&](const Forward& it) { return graph_.isRemoved(it.to.node); });
}

SceneGraph Draft::finish() && {
  std::erase_if(graph_.routes, [&](const Route& route) {
    return route.from.node == NodeId::null || graph_.isUnloaded(route.from.node) ||
           graph_.isUnloaded(route.to.node);
  });
  graph_.sortForwards();
  if (!graph_.removed.empty()) sweep();
  RouteEnds routeEnds(graph_);
  for (const NodeId node : added_) {
    NodeCheck added{graph_, routeEnds, node};
    if (const auto check = graph_.typeOf(node).check; check != nullptr && !graph_.isRemoved(node)) {
      try {
        check(added);
      } catch (const LoadError& error) {
        graph_.sources.warn(Problem::illegalValue, graph_[node].place, error.diagnostic().message);
      }
    }
  }
  if (!log_.empty()) {
    const auto log = graph_.edits ? std::make_shared<EditLog>(*graph_.edits) : std::make_shared<EditLog>();
    std::move(log_.begin(), log_.end(), std::back_inserter(log->edits));
    graph_.edits = log;
  }
  return std::move(graph_);
}

SceneGraph Draft::replay(const SceneGraph& old, SceneGraph reloaded) {
  if (!old.edits) return reloaded;
  Draft draft(std::move(reloaded));
  for (const SceneEdit& edit : old.edits->edits) draft.apply(edit);
  return std::move(draft).finish();
}

}  // namespace x3flow
