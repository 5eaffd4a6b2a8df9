#include "parsers/expander.hpp"

#include <x3flow/detail/behaviour.hpp>
#include "engine/spelling.hpp"
#include "parsers/routes.hpp"

#include <fmt/core.h>

namespace x3flow {

void Expander::expandScene(const Document& document) {
  const Body& body = document.bodies.front();
  graph_.nodes.reserve(census_.sizeOf(body, {}, {}));
  // With the first level of instances, which is most of what large scenes hold.
  std::size_t values = body.values.size();
  std::size_t routes = body.routes.size();
  std::size_t connections = 0;
  for (const auto& [node, prototype] : body.expansions) {
    if (prototype == nullptr || prototype->body == nullptr) continue;
    values += prototype->body->values.size() + prototype->defaults.size();
    routes += prototype->body->routes.size();
    connections += prototype->body->connections.size();
  }
  graph_.values.reserve(values + connections);
  graph_.routes.reserve(routes + connections);
  graph_.forwards.reserve(connections);
  expand(body, NodeId::null, 0, {});
  for (std::uint32_t node = 0; node < graph_.nodes.size(); ++node) graph_.sortValues(NodeId{node});
  graph_.sortForwards();
  refuseTooManyWires();
  if (hasPlaceholders_) replacePlaceholders();
}

// Each ROUTE to an instance's input becomes one to each field that the input feeds.
void Expander::refuseTooManyWires() const {
  if (graph_.forwards.empty()) return;
  const std::uint64_t most = library_.options().maxNodes / 4;
  std::uint64_t added = 0;
  std::vector<FieldRef> receivers;
  for (const Route& route : graph_.routes) {
    if (graph_.info(route.to).access != Access::inputOnly) continue;
    receivers.clear();
    graph_.collectReceivers(route.to, receivers);
    added += receivers.size() - 1;
    if (added <= most) continue;
    library_.sources().fail(
        route.place,
        fmt::format(
            "IS makes more than {} further ROUTEs of those to PROTO instances; --max-nodes raises this limit",
            most));
  }
}

void Expander::replacePlaceholders() {
  std::vector<NodeId> nodes;
  for (FieldValue& written : graph_.values) {
    const FieldType type = written.value.type();
    if (scalarOf(type) != Scalar::Node) continue;
    nodes.clear();
    for (const NodeId listed : written.value.view<NodeId>()) nodes.push_back(graph_.resolve(listed));
    if (isMultiple(type)) std::erase(nodes, NodeId::null);
    written.value = Value::of(List<NodeId>(nodes), type);
  }
}

const Body* Expander::bodyOfInline(NodeId node) {
  const auto wish = history_.wishes.find(node);
  if (wish == history_.wishes.end()) {
    const FieldValue* urls = urlsToLoad(graph_.typeOf(node), graph_.valuesOf(node));
    if (urls != nullptr) graph_.loadAttempts[node] = 1;
    return census_.bodyAt(urls, graph_.nameOf(node));
  }
  if (wish->second.attempt != 0) graph_.loadAttempts[node] = wish->second.attempt;
  const FieldValue* written = graph_.written({node, graph_.typeOf(node).indexOf("url")});
  const bool isAsWritten = written != nullptr && written->value == wish->second.urls;
  const FieldValue urls{0, isAsWritten ? written->place : graph_[node].place, wish->second.urls};
  try {
    const Body* body = census_.bodyAt(&urls, graph_.nameOf(node));
    if (body != nullptr) census_.sizeOf(*body, graph_[node].place, {});
    return body;
  } catch (const LoadError& error) {
    census_.forgetUnfinished();
    library_.warnOfFailedInline(graph_, node, error);
    return nullptr;
  }
}

void Expander::expand(const Body& body, NodeId owner, std::uint32_t firstDefault, Place place) {
  const List<FieldValue> given = owner != NodeId::null ? graph_.valuesOf(owner) : List<FieldValue>();
  if (nodeCount_ + census_.sizeOf(body, place, given) > library_.options().maxNodes)
    library_.failTooManyNodes(place);
  nodeCount_ += body.nodes.size();
  const auto former = history_.firstNodes.find({owner, &body});
  const Frame frame{
      &body,
      former != history_.firstNodes.end() ? former->second : static_cast<std::uint32_t>(graph_.nodes.size()),
      static_cast<std::uint32_t>(graph_.scopes.size())};
  graph_.nodes.resize(std::max(graph_.nodes.size(), frame.firstNode + body.nodes.size()));
  Scope& scope =
      graph_.scopes.emplace_back(Scope{owner, frame.firstNode, body.version, body.names, body.roots});
  for (NodeId& root : scope.roots) root = frame.global(root);
  bodies_.push_back(&body);
  frames_.push_back(frame);
  if (owner != NodeId::null) {
    Node& instance = graph_.nodes[indexOf(owner)];
    instance.contents = frame.scope;
    for (FieldValue& value :
         std::span(graph_.values).subspan(instance.firstValue, instance.valueCount).subspan(firstDefault)) {
      value.value = frame.global(value.value);
    }
    graph_.sortValues(owner);
  }

  const std::vector<std::uint32_t> firstDefaults = copyNodes(frame, owner);
  for (const IsStatement& connection : body.connections) {
    connect(frame.global(connection.inner), {owner, connection.outer}, connection.place, frame.scope);
  }
  for (std::size_t i = 0; i < body.expansions.size(); ++i) {
    const auto& [local, prototype] = body.expansions[i];
    const NodeId node = frame.global(local);
    const Place at = graph_[node].place;
    const Body* inner = prototype != nullptr ? prototype->body : bodyOfInline(node);
    if (inner == nullptr) continue;
    if (prototype == nullptr &&
        std::any_of(frames_.begin(), frames_.end(), [&](const Frame& it) { return it.body == inner; })) {
      census_.failRecursive(at);
    }
    const Library::Nesting nesting(library_, at);
    expand(*inner, node, firstDefaults[i], at);
  }
  resolvePlaceholders(frame);
  addRoutes(frame);
  frames_.pop_back();
}

// A node's values are its own, then those that IS gives it, and for an instance then the defaults of the
// rest.
std::vector<std::uint32_t> Expander::copyNodes(const Frame& frame, NodeId owner) {
  const Body& body = *frame.body;
  std::vector<std::uint32_t> firstDefaults;
  auto connection = body.connections.begin();
  auto expansion = body.expansions.begin();
  std::vector<FieldValue>& values = graph_.values;
  for (std::uint32_t index = 0; index < body.nodes.size(); ++index) {
    Node node = body.nodes[index];
    const List<FieldValue> own = body.valuesOf(node);
    node.scope = frame.scope;
    node.firstValue = static_cast<std::uint32_t>(values.size());
    for (const FieldValue& value : own)
      gathered_.add(values, node.firstValue, {value.field, value.place, frame.global(value.value)});

    for (; connection != body.connections.end() && indexOf(connection->inner.node) == index; ++connection) {
      const FieldRef outer{owner, connection->outer};
      const FieldIndex field = connection->inner.field;
      if (!isAuthored(graph_.info(outer).access) || !isAuthored(node.type->fields[field].access)) continue;
      const FieldValue* written = graph_.written(outer);
      gathered_.set(values, node.firstValue,
                    {field, written != nullptr ? written->place : connection->place, graph_.authored(outer)});
    }

    if (expansion != body.expansions.end() && indexOf(expansion->node) == index) {
      firstDefaults.push_back(static_cast<std::uint32_t>(values.size()) - node.firstValue);
      for (const FieldValue& fallback : expansion->prototype != nullptr
                                            ? List<FieldValue>(expansion->prototype->defaults)
                                            : List<FieldValue>()) {
        if (!gathered_.find(values, node.firstValue, fallback.field))
          gathered_.add(values, node.firstValue, FieldValue(fallback));
      }
      ++expansion;
    }
    node.valueCount = static_cast<std::uint32_t>(values.size()) - node.firstValue;
    graph_.nodes[frame.firstNode + index] = node;
  }
  return firstDefaults;
}

// An inputOnly field of an instance dissolves into the fields that it feeds, so that fan-in loses no event.
// An inputOutput one is a hub: events for any of its fields go to it, and from it to all of them. Were each
// routed to the other instead, every such field would be a cycle.
void Expander::connect(FieldRef inner, FieldRef outer, Place place, std::uint32_t scope) {
  const auto addRoute = [&](FieldRef from, FieldRef to, Route::Kind kind) {
    graph_.routes.push_back({from, to, place, scope, kind});
  };
  const FieldInfo& field = graph_.info(inner);
  const Access outside = graph_.info(outer).access;
  if (outside == Access::inputOnly) {
    graph_.forwards.push_back({outer, inner, place});
  } else if (outside == Access::inputOutput && field.access == Access::inputOutput) {
    addRoute(outer, inner, Route::Kind::share);
    // A field that IS two of the interface's has the first for its hub.
    if (inner.field >= lastWithHub_.size()) lastWithHub_.resize(inner.field + std::size_t{1}, NodeId::null);
    if (std::exchange(lastWithHub_[inner.field], inner.node) != inner.node)
      graph_.forwards.push_back({inner, outer, place});
    if (field.port != noPort && graph_.typeOf(inner.node).behaviour->ports[field.port].options.spontaneous) {
      addRoute(inner, outer, Route::Kind::connection);
    }
  } else if (sends(outside) && sends(field.access)) {
    addRoute(inner, outer, Route::Kind::connection);
  } else if (receives(outside) && receives(field.access)) {
    addRoute(outer, inner, Route::Kind::connection);
  }
}

void Expander::resolvePlaceholders(const Frame& frame) {
  const auto standFor = [&](NodeId placeholder, NodeId node) {
    graph_.nodes[indexOf(frame.global(placeholder))].contents = indexOf(node);
  };
  hasPlaceholders_ |= !frame.body->outerUses.empty() || !frame.body->imports.empty();
  for (const OuterUse& use : frame.body->outerUses) {
    // The file of an EXTERNPROTO is not itself in the scene, so its nodes are NULL.
    const auto outer =
        std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& it) { return it.body == use.body; });
    if (outer != frames_.rend()) standFor(use.placeholder, outer->global(use.node));
  }
  for (const Import& import : frame.body->imports) {
    const std::uint32_t scope = graph_[frame.global(import.inlineNode)].contents;
    if (scope == none) continue;
    const NameMap<NodeId>& exports = bodies_[scope]->names->exports;
    if (const auto found = exports.find(import.exportedName); found != exports.end()) {
      standFor(import.placeholder, NodeId{graph_.scopes[scope].firstNode + indexOf(found->second)});
      continue;
    }
    Spelling spelling(import.exportedName);
    if (library_.sources().worthSuggesting()) {
      for (const auto& entry : exports) spelling.consider(entry.first);
    }
    library_.sources().warn(Problem::unknownName, graph_[frame.global(import.placeholder)].place,
                            fmt::format("IMPORT: the file of {} does not EXPORT {}{}",
                                        graph_.nameOf(frame.global(import.inlineNode)),
                                        quote(import.exportedName), spelling.hint()));
  }
}

void Expander::addRoutes(const Frame& frame) {
  const Body& body = *frame.body;
  for (const RejectedRoute& route : body.rejectedRoutes) {
    graph_.rejectedRoutes.push_back({graph_.resolve(frame.global(route.from)),
                                     graph_.resolve(frame.global(route.to)), route.fromName, route.fromField,
                                     route.toName, route.toField, route.place, frame.scope});
  }
  auto imported = body.importedRoutes.begin();
  for (std::size_t position = 0; position <= body.routes.size(); ++position) {
    for (; imported != body.importedRoutes.end() && imported->position == position; ++imported)
      addImportedRoute(frame, *imported);
    if (position == body.routes.size()) break;
    const Route& route = body.routes[position];
    graph_.routes.push_back({frame.global(route.from), frame.global(route.to), route.place, frame.scope});
  }
}

// A ROUTE to an Inline that is not loaded waits in silence: why it is not has been said, or is meant.
void Expander::addImportedRoute(const Frame& frame, const ImportedRoute& route) {
  const NodeId from = graph_.resolve(frame.global(route.from.node));
  const NodeId to = graph_.resolve(frame.global(route.to.node));
  std::optional<Route> made;
  if (from != NodeId::null && to != NodeId::null) {
    made = makeRoute({from, &graph_.typeOf(from), route.from.nodeName, route.from.field},
                     {to, &graph_.typeOf(to), route.to.nodeName, route.to.field}, route.place,
                     library_.sources());
  }
  if (made) {
    made->scope = frame.scope;
    graph_.routes.push_back(*made);
  } else {
    graph_.rejectedRoutes.push_back({from, to, route.from.nodeName, route.from.field, route.to.nodeName,
                                     route.to.field, route.place, frame.scope,
                                     from == NodeId::null || to == NodeId::null});
  }
}

}  // namespace x3flow
