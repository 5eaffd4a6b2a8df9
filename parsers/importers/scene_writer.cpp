#include "parsers/importers/importers.hpp"

#include <fmt/core.h>

namespace x3flow {

void SceneWriter::begin(std::string_view type, const std::string& name, std::string_view field) {
  builder_.beginNode(type, name, offset, Builder::Prefer::standard);
  fields_.push_back(field);
  if (!name.empty()) builder_.exportNode(name, "", offset);
}

void SceneWriter::end() {
  const NodeId node = builder_.endNode();
  const std::string_view field = fields_.back();
  fields_.pop_back();
  fields_.empty() ? builder_.addRoot(node)
                  : builder_.addChild(builder_.openType().indexOf(field), node, offset);
}

void SceneWriter::use(std::string_view field, const std::string& name) {
  builder_.addChild(builder_.openType().indexOf(field), builder_.use(name, offset), offset);
}

void SceneWriter::route(const std::string& from, std::string_view output, const std::string& to,
                        std::string_view input) {
  builder_.route({names_.emplace_back(from), output, names_.emplace_back(to), input, offset});
}

std::string SceneWriter::uniqueName(std::string_view text) {
  std::string name;
  for (const char c : text) {
    const bool isLetter = static_cast<unsigned char>(c) > ' ' &&
                          std::string_view("\"#'*,./[\\]{}<>\x7F").find(c) == std::string_view::npos;
    if (isLetter || (!name.empty() && name.back() != '_')) name += isLetter ? c : '_';
  }
  if (name.ends_with('_') && !text.ends_with('_')) name.pop_back();
  if (name.empty() || name.find_first_of("0123456789+-") == 0) name.insert(name.begin(), '_');
  for (const std::string stem = name; uses_[name]++ != 0;)
    name = fmt::format("{}_{}", stem, name == stem ? uses_[stem] : ++uses_[stem]);
  return name;
}

}  // namespace x3flow
