// The XML encoding (19776-1).
#include "exporters/x3d/syntax.hpp"

#include "parsers/text.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>

namespace x3flow::x3d {
namespace {

/// The code of a Script that has nothing else in its `url`, if a CDATA section would keep it as it is.
const std::string* sourceIn(const Item& node, const Setting& setting) {
  if (!isStandard(*node.type, "Script") || setting.field != "url" || setting.access ||
      setting.value.size() != 1)
    return nullptr;
  const std::string& source = setting.value.view<std::string>()[0];
  const std::size_t scheme = source.find("script:");
  const bool isCode = scheme != std::string::npos && scheme == source.find_first_not_of(" \t\n") + 4;
  return isCode && source.find("]]>") == std::string::npos && source.find('\r') == std::string::npos
             ? &source
             : nullptr;
}

class XmlSyntax final : public Syntax {
 public:
  using Syntax::Syntax;

  void beginFile(std::string_view profile, std::string_view version) override {
    text = R"(<?xml version="1.0" encoding="UTF-8"?>)";
    open("X3D");
    attribute("profile", profile);
    attribute("version", version);
    open("head");
  }
  void component(const std::string& name, int level) override {
    leaf("component", {{"name", name}, {"level", std::to_string(level)}});
  }
  void unit(std::string_view category, std::string_view name, std::string_view factor) override {
    leaf("unit", {{"category", category}, {"name", name}, {"conversionFactor", factor}});
  }
  void meta(const std::string& name, const std::string& content) override {
    leaf("meta", {{"name", name}, {"content", content}});
  }
  void beginScene() override {
    close();
    open("Scene");
  }
  void endFile() override {
    close();
    close();
    text += '\n';
  }
  void comment(std::string words) override {
    // No two hyphens may meet, and one pass leaves those that overlap.
    for (int pass = 0; pass < 2; ++pass) boost::replace_all(words, "--", "- -");
    startChild();
    text += "<!-- ";
    appendText(words, "");
    text += " -->";
  }

  void beginInterface(const Declaration& declaration) override {
    place_ = declaration.place;
    open(declaration.urls ? "ExternProtoDeclare" : "ProtoDeclare");
    attribute("name", declaration.id);
    if (declaration.urls) {
      valueAttribute("url", *declaration.urls);
    } else if (!declaration.interface.empty()) {
      open("ProtoInterface");
    }
  }
  void beginBody(const Declaration& declaration) override {
    if (!declaration.interface.empty()) close();
    open("ProtoBody");
  }
  void endDeclaration(const Declaration& declaration) override {
    if (!declaration.urls) close();
    close();
  }

  void beginNode(const Item& node, Holder holder) override { openNode(node, "DEF", holder); }
  void links(const Item& node) override {
    if (node.links.empty()) return;
    open("IS");
    for (const Link& link : node.links)
      leaf("connect", {{"nodeField", link.inner}, {"protoField", link.outer}});
    close();
  }
  void endNode(const Item& node) override {
    for (const Setting& setting : node.settings) {
      const std::string* source = sourceIn(node, setting);
      if (source == nullptr) continue;
      startChild();
      text += "<![CDATA[";
      appendText(*source, "");
      text += "]]>";
    }
    close();
  }
  void use(const Item& node, Holder holder) override {
    openNode(node, "USE", holder);
    close();
  }

  void beginField(Holder field, bool hasValue) override {
    const Setting& setting = *field.setting;
    const bool hasElement = isElement(field);
    if (hasElement) {
      open(setting.access ? "field" : "fieldValue");
      attribute("name", setting.field);
    }
    if (setting.access) {
      attribute("type", nameOf(setting.value.type()));
      attribute("accessType", nameOf(*setting.access));
    }
    if (hasValue && !setting.holdsNodes() && !isGiven(field) &&
        (field.node == nullptr || sourceIn(*field.node, setting) == nullptr))
      valueAttribute(hasElement ? "value" : setting.field, setting.value);
  }
  void endField(Holder field, bool /*hasValue*/) override {
    if (isElement(field)) close();
  }

  void route(const RouteStatement& route) override {
    leaf("ROUTE", {{"fromNode", route.from->id},
                   {"fromField", route.output},
                   {"toNode", route.to->id},
                   {"toField", route.input}});
  }
  void importNode(const Item& node) override {
    leaf("IMPORT", {{"inlineDEF", node.source->id}, {"importedDEF", node.exportedName}, {"AS", node.id}});
  }
  void exportNode(const Item& node, const std::string& name) override {
    leaf("EXPORT", {{"localDEF", node.id}, {"AS", name}});
  }

 private:
  /// Otherwise it is an attribute, or its nodes name it as their containerField.
  static bool isElement(Holder field) {
    if (field.setting->access) return true;
    const Declaration* declaration = field.node->declaration;
    if (declaration == nullptr || field.setting->field != "metadata") return declaration != nullptr;
    return std::any_of(declaration->interface.begin(), declaration->interface.end(),
                       [](const Setting& it) { return it.field == "metadata"; });
  }

  /// A Script's field that IS one of the interface's has no value of its own.
  static bool isGiven(Holder field) {
    return field.node != nullptr && field.setting->access &&
           std::any_of(field.node->links.begin(), field.node->links.end(),
                       [&](const Link& it) { return it.givesValue && it.inner == field.setting->field; });
  }

  void openNode(const Item& node, std::string_view naming, Holder holder) {
    place_ = node.place;
    open(node.declaration != nullptr ? std::string_view("ProtoInstance") : node.type->name);
    if (node.declaration != nullptr) attribute("name", node.declaration->id);
    if (!node.id.empty()) attribute(naming, node.id);
    if (holder.setting == nullptr || isElement(holder)) return;
    // The default is not the same in all versions for metadata, nor in all readers for instances and IMPORTs.
    const std::string& field = holder.setting->field;
    const bool isPlain =
        node.declaration == nullptr && node.source == nullptr && !node.type->name.starts_with("Metadata");
    if (field != node.type->containerField || !(isPlain || field == "children"))
      attribute("containerField", field);
  }

  void startChild() {
    if (std::exchange(isTagOpen_, false)) text += '>';
    newLine();
  }
  void open(std::string_view name) {
    startChild();
    (text += '<') += name;
    open_.push_back(name);
    isTagOpen_ = true;
    ++depth_;
  }
  void close() {
    --depth_;
    if (std::exchange(isTagOpen_, false)) {
      text += "/>";
    } else {
      newLine();
      text.append("</").append(open_.back()) += '>';
    }
    open_.pop_back();
  }
  void leaf(std::string_view name,
            std::initializer_list<std::pair<std::string_view, std::string_view>> attributes) {
    open(name);
    for (const auto& [key, value] : attributes) attribute(key, value);
    close();
  }

  void attribute(std::string_view name, std::string_view value) {
    (text += ' ').append(name) += "='";
    appendText(value, "&<>'\t\n\r");
    text += '\'';
  }
  void valueAttribute(std::string_view name, const Value& value) {
    if (value.type() == FieldType::SFString) return attribute(name, value.view<std::string>()[0]);
    std::string elements = elementsOf(value);
    if (scalarOf(value.type()) == Scalar::String) return attribute(name, elements);
    if (scalarOf(value.type()) == Scalar::Bool) boost::to_lower(elements, std::locale::classic());
    (text += ' ').append(name).append("='").append(elements) += '\'';
  }

  void appendText(std::string_view raw, std::string_view escaped) {
    namespace utf = boost::locale::utf;
    // Most text is a name.
    if (std::all_of(raw.begin(), raw.end(),
                    [](char c) { return (c > '>' && c <= '~') || (c >= '(' && c <= ';'); }))
      return void(text += raw);
    const std::string valid = asUtf8(raw);
    for (const char *at = valid.data(), *end = at + valid.size(); at != end;) {
      const char* start = at;
      const utf::code_point letter = utf::utf_traits<char>::decode_valid(at);
      if (escaped.find(*start) != std::string_view::npos) {
        text += letter == '&'   ? "&amp;"
                : letter == '<' ? "&lt;"
                : letter == '>' ? "&gt;"
                                : fmt::format("&#{};", letter);
      } else if ((letter < ' ' && letter != '\t' && letter != '\n') || letter == 0xFFFE || letter == 0xFFFF) {
        outline_.leaveOut(
            place_,
            fmt::format("the character U+{:04X} is left out: XML cannot hold it, though .x3dv can", letter));
      } else {
        text.append(start, at);
      }
    }
  }

  std::vector<std::string_view> open_;
  bool isTagOpen_ = false;
  /// Of what is being written.
  Place place_;
};

}  // namespace

std::unique_ptr<Syntax> xmlSyntax(Outline& outline) { return std::make_unique<XmlSyntax>(outline); }

}  // namespace x3flow::x3d
