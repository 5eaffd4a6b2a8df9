#include "parsers/export_notes.hpp"

namespace x3flow {

bool ExportNotes::take(std::string_view name, std::string_view content) {
  if (name == standIn) {
    standIns_.emplace(content);
  } else if (name == renamed) {
    const std::size_t space = std::min(content.find(' '), content.size());
    meanings_.emplace(content.substr(0, space), content.substr(std::min(space + 1, content.size())));
  }
  return name == standIn || name == renamed;
}

void ExportNotes::restore(Names& names) const {
  if (meanings_.empty()) return;
  // From the last, which is the node that a reused name means.
  for (auto node = static_cast<std::uint32_t>(names.ofNode.size()); node-- > 0;) {
    const auto found = meanings_.find(names.ofNode[node]);
    if (found == meanings_.end()) continue;
    const std::pmr::string meant(found->second, &names.memory);
    names.ofNode[node] =
        meant.empty() ? std::string_view() : names.nodes.try_emplace(meant, node).first->first;
  }
}

}  // namespace x3flow
