#include "exporters/graph/route_graph.hpp"

#include <x3flow/text.hpp>

#include <boost/locale/encoding_utf.hpp>

namespace x3flow {

std::string labelOf(std::string_view text) {
  using boost::locale::conv::utf_to_utf;
  constexpr std::size_t mostLetters = 400;
  std::u32string letters = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  if (letters.size() > mostLetters) letters.replace(mostLetters / 2, letters.size() - mostLetters, U"…");
  // XML, which Graphviz reads labels as, forbids these two.
  std::erase_if(letters, [](char32_t it) { return it == 0xFFFE || it == 0xFFFF; });
  std::string label;
  appendPrintable(label, utf_to_utf<char>(letters));
  return label;
}

Role roleOf(const NodeType& type) {
  if (isTimer(type)) return Role::timer;
  if (isScript(type)) return Role::script;
  if (!type.isPrototype && type.name.ends_with("Sensor")) return Role::sensor;
  return type.behaviour != nullptr ? Role::behaviour : Role::passive;
}

std::string_view nameOf(Role role) {
  constexpr std::array names{"timer", "sensor", "script", "behaviour", "passive", "missing"};
  return names[static_cast<std::size_t>(role)];
}

RouteGraph::RouteGraph(const SceneGraph& scene) : graph(scene) {
  for (const Diagnostic& warning : graph.sources.warnings()) {
    if (warning.problem == Problem::brokenRoute) faults_.emplace(toString(warning.location), warning.message);
  }
}

std::uint32_t RouteGraph::add(const Connection& connection) {
  if (const RejectedRoute* route = connection.rejected) {
    const auto fault = faults_.find(toString(graph.sources.locate(route->place)));
    edges.push_back({connection, rejectedEnd(route->scope, route->from, route->fromName, route->fromField),
                     rejectedEnd(route->scope, route->to, route->toName, route->toField),
                     fault != faults_.end() ? labelOf(fault->second) : "waits for an IMPORTed node"});
  } else {
    edges.push_back({connection, add(connection.from), add(connection.to)});
  }
  return static_cast<std::uint32_t>(edges.size() - 1);
}

std::uint32_t RouteGraph::add(FieldRef field) { return portOf(vertexOf(field.node), graph.info(field).name); }

std::uint32_t RouteGraph::rejectedEnd(std::uint32_t scope, NodeId node, const std::string& name,
                                      const std::string& field) {
  if (node == NodeId::null) {
    const std::uint32_t vertex = absentVertex(scope, name);
    return portOf(vertex, field, vertices[vertex].role == Role::missing);
  }
  const std::optional<FieldIndex> index = graph.typeOf(node).findAny(field);
  return index ? add(FieldRef{node, *index}) : portOf(vertexOf(node), field, true);
}

std::uint32_t RouteGraph::vertexOf(NodeId node) {
  const auto [entry, isNew] = vertexOfNode_.try_emplace(node, vertices.size());
  if (isNew)
    vertices.push_back(
        {node, labelOf(graph.nameOf(node)), labelOf(graph.typeOf(node).name), roleOf(graph.typeOf(node))});
  return entry->second;
}

std::uint32_t RouteGraph::absentVertex(std::uint32_t scope, const std::string& name) {
  const auto [entry, isNew] = absent_.try_emplace({scope, name}, vertices.size());
  if (isNew) {
    const bool isImport = graph.scopes[scope].names->nodes.contains(std::string_view(name));
    vertices.push_back({NodeId::null, labelOf(name), isImport ? "not loaded" : "no such node",
                        isImport ? Role::passive : Role::missing});
  }
  return entry->second;
}

std::uint32_t RouteGraph::portOf(std::uint32_t vertex, const std::string& name, bool isMissing) {
  const auto [entry, isNew] = portByName_.try_emplace({vertex, name}, ports.size());
  if (isNew) {
    ports.push_back({vertex, labelOf(name), isMissing});
    vertices[vertex].ports.push_back(entry->second);
  }
  return entry->second;
}

}  // namespace x3flow
