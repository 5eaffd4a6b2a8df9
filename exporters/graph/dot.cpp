#include "exporters/graph/dot.hpp"

#include "analysis/derived_inputs.hpp"
#include "engine/field_names.hpp"
#include "engine/run.hpp"
#include "exporters/graph/route_graph.hpp"

#include <fmt/format.h>

namespace x3flow {
namespace {

using Kind = Connection::Kind;

constexpr std::string_view faultColour = "#c62828";
constexpr std::string_view cycleColour = "#e07b00";
/// By Role.
constexpr std::array fills{"#d9f2df", "#fdeec9", "#eadff7", "#dce9fb", "#e9ecf0", "#fde0e0"};

/// For an HTML-like label, in which Graphviz still expands `\N` and the like.
std::string escaped(std::string_view label) {
  std::string text;
  for (const char c : label) {
    switch (c) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      case '"': text += "&quot;"; break;
      case ']': text += "&#93;"; break;
      case '\\': text += "\\\\"; break;
      default: text += c;
    }
  }
  return text;
}

/// Escaped, and in lines that start after a colon or semicolon.
std::string wrapped(std::string_view message) {
  std::string text;
  for (std::size_t end = 0; !message.empty(); message.remove_prefix(end)) {
    end = std::min({message.find(": "), message.find("; "), message.size() - 1}) + 1;
    text += escaped(message.substr(0, end)) + "<br/>";
  }
  return text;
}

class DotWriter {
 public:
  DotWriter(const RouteGraph& routes, std::set<std::uint32_t> marked)
      : routes_(routes), graph_(routes.graph), marked_(std::move(marked)) {
    for (std::uint32_t vertex = 0; vertex < routes.vertices.size(); ++vertex)
      clusterOf(holderOf(routes.vertices[vertex].node)).vertices.push_back(vertex);
  }

  std::string write() && {
    text_ =
        "digraph routes {\n"
        "  graph [rankdir=LR fontname=Helvetica fontsize=11 labeljust=l style=rounded color=\"#9aa4b2\"]\n"
        "  node [shape=plain fontname=Helvetica fontsize=11]\n"
        "  edge [fontname=Helvetica fontsize=9 color=\"#4b5563\" arrowsize=0.7]\n";
    writeCluster(clusterOf(NodeId::null), 1);
    for (const RouteGraph::Edge& edge : routes_.edges) writeEdge(edge);
    return std::move(text_) + "}\n";
  }

 private:
  struct Cluster {
    std::vector<std::uint32_t> vertices;
    std::vector<NodeId> inner;
  };

  template <class... Arguments>
  void line(std::size_t depth, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_.append(2 * std::min<std::size_t>(depth, 16), ' ');
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  /// An instance's own fields are drawn with its body.
  [[nodiscard]] NodeId holderOf(NodeId node) const {
    return node == NodeId::null || graph_[node].contents != none ? node : graph_.ownerOf(node);
  }

  Cluster& clusterOf(NodeId owner) {
    const auto [entry, isNew] = clusters_.try_emplace(owner);
    if (isNew && owner != NodeId::null) clusterOf(graph_.ownerOf(owner)).inner.push_back(owner);
    return entry->second;
  }

  static std::string titleOf(const std::string& name, const std::string& type) {
    return (name.empty() ? "" : "<b>" + escaped(name) + "</b>&nbsp;&nbsp;") + escaped(type);
  }

  void writeCluster(const Cluster& cluster, std::size_t depth) {
    for (const std::uint32_t vertex : cluster.vertices) writeVertex(vertex, depth);
    for (const NodeId owner : cluster.inner) {
      line(depth, "subgraph cluster_{} {{", indexOf(owner));
      line(depth + 1, "label=<{}>",
           titleOf(labelOf(graph_.nameOf(owner)), labelOf(graph_.typeOf(owner).name)));
      writeCluster(clusters_.at(owner), depth + 1);
      line(depth, "}}");
    }
  }

  void writeVertex(std::uint32_t index, std::size_t depth) {
    const RouteGraph::Vertex& vertex = routes_.vertices[index];
    line(depth, R"(n{} [label=<<table border="0" cellborder="1" cellspacing="0" cellpadding="4" color="{}">)",
         index, vertex.role == Role::missing ? faultColour : "#9aa4b2");
    line(depth + 1, R"(<tr><td bgcolor="{}">{}</td></tr>)", fills[static_cast<std::size_t>(vertex.role)],
         titleOf(vertex.name, vertex.type));
    for (const std::uint32_t id : vertex.ports) {
      const RouteGraph::Port& port = routes_.ports[id];
      line(depth + 1, R"(<tr><td port="p{}"{}>{}</td></tr>)", id,
           port.isMissing         ? R"( bgcolor="#fde0e0")"
           : marked_.contains(id) ? R"( bgcolor="#fff59d")"
                                  : "",
           escaped(port.name));
    }
    line(depth, "</table>>]");
  }

  [[nodiscard]] std::string endOf(std::uint32_t id) const {
    return fmt::format("n{}:p{}", routes_.ports[id].vertex, id);
  }

  void writeEdge(const RouteGraph::Edge& edge) {
    const Connection& connection = edge.connection;
    std::string look =
        fmt::format("class=\"{}{}\"", nameOf(connection.kind), connection.isInCycle ? " cycle" : "");
    if (connection.kind == Kind::is) look += " style=dashed arrowhead=empty";
    if (connection.kind == Kind::implied) look += " style=dotted";
    if (connection.isInCycle)
      look += fmt::format(R"( color="{0}" fontcolor="{0}" penwidth=2 label=cycle)", cycleColour);
    if (connection.rejected != nullptr) {
      look += fmt::format(R"( style=dashed arrowhead=tee color="{0}" fontcolor="{0}" label=<line {1}: {2}>)",
                          connection.kind == Kind::broken ? faultColour : "#6b7280",
                          graph_.sources.lineOf(connection.place).line, wrapped(edge.fault));
    }
    line(1, "{} -> {} [{}]", endOf(edge.from), endOf(edge.to), look);
  }

  const RouteGraph& routes_;
  const SceneGraph& graph_;
  /// The ports that were asked about.
  std::set<std::uint32_t> marked_;
  std::map<NodeId, Cluster> clusters_;
  std::string text_;
};

std::vector<FieldRef> fieldsNamed(const SceneGraph& graph, const std::vector<std::string>& names) {
  std::vector<FieldRef> fields;
  for (const std::string& name : names) {
    // A pattern leaves out inputs, which a full name may mean.
    const std::vector<FieldRef> found =
        name.find('*') == std::string::npos ? std::vector{findField(graph, name)} : matchFields(graph, name);
    fields.insert(fields.end(), found.begin(), found.end());
  }
  return fields;
}

std::vector<FieldRef> withInputsOfDerived(const Scene& scene, const std::vector<FieldRef>& asked) {
  std::vector<FieldRef> fields = asked;
  std::optional<Run> run;
  for (const FieldRef field : asked) {
    if (scene.program()->graph.info(field).derivation == nullptr) continue;
    if (!run) run.emplace(scene, WorldOptions());
    const std::vector<FieldRef> inputs = inputsOfDerived(run->fields, field);
    fields.insert(fields.end(), inputs.begin(), inputs.end());
  }
  return fields;
}

}  // namespace

std::string toDot(const Scene& scene, const DotOptions& options) {
  const SceneGraph& graph = scene.program()->graph;
  const std::vector<Connection> all = connectionsOf(*scene.program());
  const std::vector<FieldRef> ends = fieldsNamed(graph, options.upstream);
  const std::vector<FieldRef> starts = fieldsNamed(graph, options.downstream);

  RouteGraph routes(graph);
  if (ends.empty() && starts.empty()) {
    for (const Connection& connection : all) routes.add(connection);
  } else {
    const Wiring wiring(*scene.program());
    const std::vector<bool> leadsThere =
        reach(wiring, all, withInputsOfDerived(scene, ends), Direction::upstream);
    const std::vector<bool> follows = reach(wiring, all, starts, Direction::downstream);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (leadsThere[i] || follows[i]) routes.add(all[i]);
    }
  }
  std::set<std::uint32_t> marked;
  for (const FieldRef field : ends) marked.insert(routes.add(field));
  for (const FieldRef field : starts) marked.insert(routes.add(field));
  return DotWriter(routes, std::move(marked)).write();
}

}  // namespace x3flow
