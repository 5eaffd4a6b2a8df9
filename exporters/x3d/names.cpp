#include "exporters/x3d/names.hpp"

#include "nodes/standard.hpp"
#include "parsers/export_notes.hpp"
#include "parsers/text.hpp"

#include <fmt/core.h>
#include <boost/locale/encoding_utf.hpp>

#include <unordered_set>

namespace x3flow::x3d {
namespace {

using Encoding = X3dOptions::Encoding;

bool isPlain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Those of XML's that alphabets use (XML 1.0, 2.3).
bool isLetter(char32_t c) {
  return (c >= 0xC0 && c <= 0x2FF && c != 0xD7 && c != 0xF7) || (c >= 0x370 && c <= 0x1FFF && c != 0x37E) ||
         (c >= 0x3041 && c <= 0xD7A3);
}

/// An NCName in XML, and an Id in Classic VRML (19776-2, A.2).
bool isLegal(std::string_view name, Encoding encoding) {
  if (name.empty() || name.find_first_of("0123456789+-.") == 0) return false;
  const bool isAllPlain = std::all_of(name.begin(), name.end(), isPlain);
  if (!isAllPlain && asUtf8(name) != name) return false;
  if (encoding == Encoding::xml) {
    if (isAllPlain) return true;
    const std::u32string letters =
        boost::locale::conv::utf_to_utf<char32_t>(name.data(), name.data() + name.size());
    return std::all_of(letters.begin(), letters.end(), [](char32_t c) {
      return c < 0x80 ? isPlain(static_cast<char>(c)) || c == '-' || c == '.' : isLetter(c);
    });
  }
  static constexpr std::array<std::string_view, 17> keywords{
      "AS",   "COMPONENT", "DEF",   "EXPORT", "EXTERNPROTO", "FALSE", "IMPORT", "IS", "META",
      "NULL", "PROFILE",   "PROTO", "ROUTE",  "TO",          "TRUE",  "UNIT",   "USE"};
  return std::find(keywords.begin(), keywords.end(), name) == keywords.end() && !accessNamed(name) &&
         name.find_first_of("\"#',.:[\\]{}\x7F") == std::string_view::npos &&
         std::none_of(name.begin(), name.end(), [](unsigned char c) { return c <= ' '; });
}

class Namer {
 public:
  Namer(Outline& outline, Encoding encoding) : outline_(outline), encoding_(encoding) {}

  void run() {
    for (const Item& item : outline_.items) {
      if (item.declaration == nullptr && item.source == nullptr) typeNames_.insert(item.type->name);
    }
    settle(outline_.scene, {});
    for (auto& [category, name] : outline_.heading.unitNames) {
      if (!isLegal(name, encoding_)) name = category + "Unit";
    }
    if (encoding_ == Encoding::xml) return;
    std::set<std::string> illegal;
    forEachWord([&](const std::string& word) {
      if (!isLegal(word, encoding_)) illegal.insert(word);
    });
    for (const std::string& word : illegal) outline_.spellings[word] = rename(word, "field");
  }

 private:
  /// The names of fields and EXPORTs that the scene has made up.
  template <class Visitor>
  void forEachWord(const Visitor& visit) const {
    for (const Declaration& declaration : outline_.declarations) {
      for (const Setting& setting : declaration.interface) visit(setting.field);
    }
    for (const Item& item : outline_.items) {
      if (item.source != nullptr) visit(item.exportedName);
      if (item.declaration == nullptr && !item.type->isExtensible) continue;
      for (const Setting& setting : item.settings) visit(setting.field);
    }
    for (const auto& entry : outline_.scene.exports) visit(entry.first);
  }

  void findTakenNames() {
    std::unordered_set<const NodeType*> types;
    for (const Item& item : outline_.items) {
      taken_.insert(item.name);
      if (!types.insert(item.type).second) continue;
      for (const FieldInfo& field : item.type->fields) taken_.insert(field.name);
    }
    for (const Declaration& declaration : outline_.declarations) taken_.insert(declaration.name);
    forEachWord([&](const std::string& word) { taken_.insert(word); });
  }

  std::string rename(const std::string& name, const std::string& fallback) {
    if (taken_.empty()) findTakenNames();
    std::string stem = name.empty() ? fallback : name;
    std::replace_if(
        stem.begin(), stem.end(), [](char c) { return !isPlain(c); }, '_');
    if (!isLegal(stem, Encoding::classic)) stem.insert(stem.begin(), '_');
    std::string id = stem;
    while (standardNodes().find(id) != nullptr || !taken_.insert(id).second)
      id = fmt::format("{}_{}", stem, ++counts_[stem] + 1);
    outline_.heading.metas.emplace_back(ExportNotes::renamed, name.empty() ? id : id + ' ' + name);
    return id;
  }

  /// Lists the block's items in the order in which they are written.
  static void reach(List<Item*> items, const Block& block, std::vector<Item*>& order) {
    for (Item* item : items) {
      if (item->block != &block || item->source != nullptr) continue;
      if (std::exchange(item->isReached, true)) {
        item->isReferred = true;
        continue;
      }
      order.push_back(item);
      for (const Setting& setting : item->settings) reach(setting.nodes, block, order);
    }
  }

  /// A node without a parent may still have ROUTEs. A Script's field keeps nodes of any type, and shows none.
  void keepUnplaced(Block& block, std::vector<Item*>& order) {
    std::vector<Item*> unplaced;
    for (Item* item : block.items) {
      if (item->source != nullptr || item->isReached) continue;
      unplaced.push_back(item);
      reach({&item, 1}, block, order);
    }
    if (unplaced.empty()) return;
    Item& keeper = outline_.add(block, *standardNodes().find("Script"), unplaced.front()->place);
    keeper.settings.push_back({"unplaced", Value(FieldType::MFNode), unplaced, Access::initializeOnly});
    block.roots.push_back(&keeper);
  }

  void nameItems(Block& block, List<Setting> interface) {
    std::vector<Item*> order;
    for (const Setting& setting : interface) reach(setting.nodes, block, order);
    reach(block.roots, block, order);
    keepUnplaced(block, order);
    std::copy_if(block.items.begin(), block.items.end(), std::back_inserter(order),
                 [](const Item* it) { return it->source != nullptr; });
    for (const RouteStatement& route : block.routes) route.from->isReferred = route.to->isReferred = true;
    for (const auto& entry : block.exports) entry.second->isReferred = true;

    std::unordered_set<std::string_view> ids;
    for (Item* item : order) {
      if (item->name.empty() && !item->isReferred) continue;
      const bool keeps = !item->isShadowed && isLegal(item->name, encoding_) && ids.insert(item->name).second;
      item->id = keeps ? item->name : rename(item->name, item->type->name);
    }
  }

  void settle(Block& block, List<Setting> interface) {
    for (Declaration* declaration : std::exchange(block.declarations, {})) {
      block.declarations.push_back(declaration);
      block.declarations.insert(block.declarations.end(), declaration->copies.begin(),
                                declaration->copies.end());
    }
    // A PROTO must hide neither another nor a standard node that the file uses.
    std::vector<std::string> claimed;
    for (Declaration* declaration : block.declarations) {
      const std::string& name = declaration->name;
      const bool keeps = isLegal(name, encoding_) && typeNames_.insert(name).second;
      declaration->id = keeps ? name : rename(name, "Prototype");
      if (keeps) claimed.push_back(name);
    }
    nameItems(block, interface);
    for (Declaration* declaration : block.declarations) settle(declaration->body, declaration->interface);
    for (const std::string& name : claimed) typeNames_.erase(name);
  }

  Outline& outline_;
  Encoding encoding_;
  /// In the whole file, since a META holds for all of it. Most files need no new name, so this starts empty.
  std::unordered_set<std::string> taken_;
  std::unordered_set<std::string> typeNames_;
  NameMap<std::size_t> counts_;
};

}  // namespace

void settleNames(Outline& outline, X3dOptions::Encoding encoding) { Namer(outline, encoding).run(); }

}  // namespace x3flow::x3d
