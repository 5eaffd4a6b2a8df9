#include "parsers/helper_nodes.hpp"

#include "nodes/helpers.hpp"

namespace x3flow {
namespace {

class LoaderHelpers final : public Helpers {
 public:
  LoaderHelpers(SceneGraph& scene, NodeId owner, Library& library, InlineHistory& history)
      : Helpers(scene, owner), library_(library), history_(history) {}

  void reserve(std::size_t count) override {
    if (graph.nodes.size() + count > library_.options().maxNodes)
      library_.failTooManyNodes(graph[node].place);
    open(history_.firstHelpers.try_emplace({node, count}, graph.nodes.size()).first->second, count);
  }

  std::shared_ptr<const NebulaClip> findClip() override {
    const FieldValue* urls = graph.written({node, graph.typeOf(node).indexOf("url")});
    const Document* document =
        urls != nullptr ? library_.find(urls->value.view<std::string>(), urls->place, graph.pathOf(node))
                        : nullptr;
    if (document != nullptr && !document->clip) {
      library_.sources().warn(
          Problem::missingFile, urls->place,
          graph.pathOf(node) + " stays empty: its file is a scene, and no Nebula animation");
    }
    return document != nullptr ? document->clip : nullptr;
  }

  Sources& sources() override { return library_.sources(); }

 private:
  Library& library_;
  InlineHistory& history_;
};

}  // namespace

void addHelperNodes(SceneGraph& graph, Library& library, InlineHistory& history) {
  for (std::uint32_t index = 0, count = static_cast<std::uint32_t>(graph.nodes.size()); index < count;
       ++index) {
    const NodeType* type = graph.nodes[index].type;
    if (type == nullptr || type->addHelpers == nullptr) continue;
    LoaderHelpers helpers(graph, NodeId{index}, library, history);
    type->addHelpers(helpers);
  }
}

}  // namespace x3flow
