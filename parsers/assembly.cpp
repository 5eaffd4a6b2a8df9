#include "parsers/assembly.hpp"

#include "nodes/standard.hpp"
#include "parsers/checks.hpp"
#include "parsers/expander.hpp"
#include "parsers/helper_nodes.hpp"
#include "parsers/routes.hpp"

#include <x3flow/host_nodes.hpp>

namespace x3flow {
namespace {

/// All that a scene is made from. When an Inline changes, a copy of it makes the scene again from the start.
class Assembly final : public Reloader {
 public:
  Assembly(Text text, const std::filesystem::path& path, const LoadOptions& options)
      : library_(options), first_(&library_.readFirst(std::move(text), path)) {}

  static SceneGraph assemble(Assembly parts, const SceneGraph& old) {
    SceneGraph graph;
    graph.nodes.resize(old.nodes.size());
    Expander expander(parts.library_, parts.history_, graph);
    expander.expandScene(*parts.first_);
    const bool hasInlines = std::any_of(graph.nodes.begin(), graph.nodes.end(), [](const Node& node) {
      return node.type == nullptr || isStandard(*node.type, "Inline");
    });
    for (std::size_t i = 0; hasInlines && i < graph.scopes.size(); ++i) {
      parts.history_.firstNodes.emplace(std::pair(graph.scopes[i].owner, expander.bodies()[i]),
                                        graph.scopes[i].firstNode);
    }
    addHelperNodes(graph, parts.library_, parts.history_);
    keepUnloaded(old, graph);

    graph.standardTypes = &standardNodes();
    if (const auto& host = parts.library_.options().nodeTypes) graph.hostTypes = host->types();
    graph.sources = parts.library_.sources();
    dropRepeatedRoutes(graph.routes);
    convertUnits(graph, parts.library_.units());
    checkScene(graph);
    graph.sources.sortWarnings();
    for (const auto& document : parts.library_.documents()) {
      graph.declaredTypes.insert(graph.declaredTypes.end(), document->types.begin(), document->types.end());
      for (const Prototype& prototype : document->prototypes) graph.declaredTypes.push_back(prototype.type);
    }
    if (hasInlines) graph.reloader = std::make_shared<const Assembly>(std::move(parts));
    return graph;
  }

  [[nodiscard]] SceneGraph reload(const SceneGraph& old, List<Reload> wishes) const override {
    try {
      return assemble(withWishes(old, wishes), old);
    } catch (const LoadError& error) {
      if (wishes.size() == 1) return assemble(withFailure(old, wishes[0].node, error), old);
      // Halving finds the wishes that are at fault, and grants the others.
      const SceneGraph half = reload(old, wishes.first(wishes.size() / 2));
      return half.reloader->reload(half, wishes.subspan(wishes.size() / 2));
    }
  }

 private:
  [[nodiscard]] Assembly withWishes(const SceneGraph& old, List<Reload> wishes) const {
    Assembly parts(*this);
    InlineHistory& history = parts.history_;
    for (const Reload& wish : wishes)
      history.wishes[wish.node] = {wish.urls, wish.urls.size() == 0 ? 0 : ++history.attempts};
    // What is loaded anew starts as its file says.
    const std::vector<bool> isInside = old.contentsOf(wishes);
    std::erase_if(history.wishes, [&](const auto& wish) { return isInside[indexOf(wish.first)]; });
    return parts;
  }

  [[nodiscard]] Assembly withFailure(const SceneGraph& old, NodeId node, const LoadError& error) const {
    const Reload nothing{node, Value(FieldType::MFString)};
    Assembly parts = withWishes(old, {&nothing, 1});
    parts.history_.wishes[node].attempt = ++parts.history_.attempts;
    parts.library_.warnOfFailedInline(old, node, error);
    return parts;
  }

  static void keepUnloaded(const SceneGraph& old, SceneGraph& graph) {
    for (const Scope& scope : old.scopes) {
      const std::size_t count = scope.names->ofNode.size();
      if (count == 0 || graph.nodes[scope.firstNode].type != nullptr) continue;
      const auto id = static_cast<std::uint32_t>(graph.scopes.size());
      graph.scopes.push_back(scope);
      graph.scopes.back().isUnloaded = true;
      for (std::size_t i = scope.firstNode; i < scope.firstNode + count; ++i) {
        graph.nodes[i] = {.type = old.nodes[i].type, .place = old.nodes[i].place, .scope = id};
      }
    }
  }

  Library library_;
  const Document* first_;
  InlineHistory history_;
};

}  // namespace

SceneGraph assembleScene(Text text, const std::filesystem::path& path, const LoadOptions& options) {
  return Assembly::assemble(Assembly(std::move(text), path, options), {});
}

}  // namespace x3flow
