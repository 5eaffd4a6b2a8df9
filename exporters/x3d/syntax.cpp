#include "exporters/x3d/syntax.hpp"

#include <x3flow/text.hpp>
#include "engine/images.hpp"
#include "parsers/text.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

namespace x3flow::x3d {
namespace {

/// Pixels use all 32 bits, and would otherwise come out negative.
void appendImages(std::string& text, List<std::int32_t> numbers) {
  while (numbers.size() >= 3) {
    const std::size_t pixels = std::min<std::uint64_t>(sizeOfImage(numbers), numbers.size()) - 3;
    text += fmt::format("{}{}", text.empty() ? "" : ", ", fmt::join(numbers.first(3), " "));
    for (const std::int32_t pixel : numbers.subspan(3, pixels))
      fmt::format_to(std::back_inserter(text), " 0x{:X}", static_cast<std::uint32_t>(pixel));
    numbers = numbers.subspan(3 + pixels);
  }
}

class Writer {
 public:
  Writer(Outline& outline, Syntax& syntax) : outline_(outline), syntax_(syntax) {}

  void writeFile() {
    const Heading& heading = outline_.heading;
    syntax_.beginFile(heading.profile, fmt::format("{}.{}", outline_.version / 10, outline_.version % 10));
    for (const auto& [name, level] : heading.components) syntax_.component(name, level);
    for (const char* category : {"angle", "force", "length", "mass"}) {
      if (const double factor = *outline_.units.factorOf(category); factor != 1)
        syntax_.unit(category, heading.unitNames.at(category), fmt::to_string(factor));
    }
    for (const auto& [name, content] : heading.metas) syntax_.meta(name, content);
    syntax_.beginScene();
    for (Item& item : outline_.items) {
      if (item.source != nullptr) imports_[item.source].push_back(&item);
    }
    writeBlock(outline_.scene);
    writeCommentsBefore({outline_.file, none});
    syntax_.endFile();
  }

 private:
  void writeCommentsBefore(Place place) {
    List<Comment>& comments = outline_.comments;
    for (; place.file == outline_.file && !comments.empty() && comments.front().offset <= place.offset;
         comments = comments.subspan(1)) {
      std::vector<std::string> lines;
      boost::split(lines, asUtf8(comments.front().text), [](char c) { return c == '\n' || c == '\r'; });
      for (std::string& line : lines) {
        std::replace_if(
            line.begin(), line.end(), [](unsigned char c) { return c < ' '; }, ' ');
        line.erase(line.find_last_not_of(' ') + 1);
        if (!line.empty()) syntax_.comment(line.substr(line.starts_with(' ') ? 1 : 0));
      }
    }
  }

  void writeBlock(const Block& block) {
    auto declaration = block.declarations.begin();
    for (std::size_t position = 0; position <= block.roots.size(); ++position) {
      const bool isLast = position == block.roots.size();
      while (declaration != block.declarations.end() && (isLast || (*declaration)->position <= position))
        writeDeclaration(**declaration++);
      if (!isLast) writeNode(*block.roots[position], {});
      for (Item* item : std::exchange(dueImports_, {})) writeImport(*item);
    }
    for (const RouteStatement& route : block.routes) {
      writeCommentsBefore(route.place);
      syntax_.route(route);
    }
    for (const auto& [name, item] : block.exports) syntax_.exportNode(*item, name);
  }

  void writeDeclaration(const Declaration& declaration) {
    writeCommentsBefore(declaration.place);
    const Block* outer = std::exchange(block_, &declaration.body);
    syntax_.beginInterface(declaration);
    for (const Setting& setting : declaration.interface)
      writeField({nullptr, &setting}, !declaration.urls && isAuthored(setting.access.value()));
    if (!declaration.urls) {
      syntax_.beginBody(declaration);
      writeBlock(declaration.body);
    }
    syntax_.endDeclaration(declaration);
    block_ = outer;
  }

  /// As a rule after the root that holds its Inline, but earlier if that root goes on to USE it.
  void writeImport(Item& item) {
    if (item.source != nullptr && item.source->isWritten && !std::exchange(item.isWritten, true))
      syntax_.importNode(item);
  }

  void writeField(Holder field, bool hasValue) {
    const bool isList = isMultiple(field.setting->value.type());
    if (!isList && !field.setting->nodes.empty()) writeImport(*field.setting->nodes.front());
    syntax_.beginField(field, hasValue);
    for (Item* node : field.setting->nodes) {
      if (isList) writeImport(*node);
      writeNode(*node, field);
    }
    syntax_.endField(field, hasValue);
  }

  void writeNode(Item& node, Holder holder) {
    if (node.isWritten) return syntax_.use(node, holder);
    if (node.source != nullptr || node.block != block_)
      return outline_.leaveOut(node.place,
                               "a USE of " + node.name + " is left out: it would come before its node");
    node.isWritten = true;
    if (holder.setting == nullptr || isMultiple(holder.setting->value.type()))
      writeCommentsBefore(node.place);
    syntax_.beginNode(node, holder);
    // This is the order that the XML schema asks for.
    for (const Setting& setting : node.settings) {
      if (!setting.access && !setting.holdsNodes()) writeField({&node, &setting}, true);
    }
    for (const Setting& setting : node.settings) {
      if (setting.access) writeField({&node, &setting}, isAuthored(*setting.access));
    }
    syntax_.links(node);
    for (const Setting& setting : node.settings) {
      if (!setting.access && setting.holdsNodes()) writeField({&node, &setting}, true);
    }
    syntax_.endNode(node);
    if (const auto found = imports_.find(&node); found != imports_.end())
      dueImports_.insert(dueImports_.end(), found->second.begin(), found->second.end());
  }

  Outline& outline_;
  Syntax& syntax_;
  const Block* block_ = &outline_.scene;
  /// By Inline.
  std::unordered_map<Item*, std::vector<Item*>> imports_;
  std::vector<Item*> dueImports_;
};

}  // namespace

std::string Syntax::elementsOf(const Value& value) const {
  std::string line;
  if (singleOf(value.type()) == FieldType::SFImage) {
    appendImages(line, value.view<std::int32_t>());
  } else {
    appendClassic(line, value, nullptr);
    if (isMultiple(value.type())) line = line.substr(1, line.size() - 2);
  }
  if (scalarOf(value.type()) == Scalar::String) {
    // Reading takes one CR from the end of each line.
    boost::replace_all(line, "\r\n", "\r\r\n");
    return asUtf8(line);
  }
  constexpr std::size_t width = 100;
  const std::string_view gap = widthOf(value.type()) > 1 ? ", " : " ";
  const std::string indent = '\n' + std::string(std::min<std::size_t>(2 * depth_ + 2, 12), ' ');
  std::string wrapped;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = line.find(gap, start + width)) != std::string::npos;
       start = end + gap.size())
    wrapped.append(line, start, end + gap.size() - 1 - start) += indent;
  return wrapped.append(line, start);
}

std::string write(Outline& outline, Syntax& syntax) {
  Writer(outline, syntax).writeFile();
  return std::move(syntax.text);
}

}  // namespace x3flow::x3d
