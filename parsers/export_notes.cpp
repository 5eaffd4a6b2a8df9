#include "parsers/export_notes.hpp"

namespace x3flow {

bool ExportNotes::take(std::string_view name, std::string_view content) {
  if (name == standIn) {
    standIns_.emplace(content);
  } else if (name == renamed) {
    const std::size_t space = std::min(content.find(' '), content.size());
    meanings_[std::string(content.substr(0, space))].emplace_back(
        content.substr(std::min(space + 1, content.size())));
  }
  return name == standIn || name == renamed;
}

void ExportNotes::restore(Names& names) const {
  if (meanings_.empty()) return;
  std::set<std::string_view> restored;
  // From the last, which is the node that a reused name means.
  for (auto node = static_cast<std::uint32_t>(names.ofNode.size()); node-- > 0;) {
    const auto found = meanings_.find(names.ofNode[node]);
    if (found == meanings_.end()) continue;
    names.ofNode[node] = {};
    for (const std::string& name : found->second) {
      if (name.empty()) continue;
      const std::string_view key =
          names.nodes.try_emplace(std::pmr::string(name, &names.memory), node).first->first;
      restored.insert(key);
      if (&name == found->second.data()) names.ofNode[node] = key;
    }
  }
  std::erase_if(names.nodes, [&](const auto& entry) {
    const std::string_view name = entry.first;
    return meanings_.contains(name) && !restored.contains(name);
  });
}

}  // namespace x3flow
