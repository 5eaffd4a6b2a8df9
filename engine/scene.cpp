#include <x3flow/scene.hpp>

#include <x3flow/detail/program.hpp>
#include "engine/field_names.hpp"

namespace x3flow {

const std::vector<Diagnostic>& Scene::warnings() const { return program_->graph.sources.warnings(); }

std::vector<std::string> Scene::files() const {
  std::vector<std::string> names(program_->graph.sources.count());
  for (std::uint32_t file = 0; file < names.size(); ++file) names[file] = program_->graph.sources.name(file);
  return names;
}

std::string Scene::name(NodeId node) const {
  if (indexOf(node) >= program_->graph.nodes.size()) throw Error("this is no node of the scene");
  return program_->graph.pathOf(node);
}

NodeId Scene::node(std::string_view name) const { return findNode(program_->graph, name); }

}  // namespace x3flow
