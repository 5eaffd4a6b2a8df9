// The Classic VRML encoding (19776-2).
#include "exporters/x3d/syntax.hpp"

#include <fmt/core.h>

namespace x3flow::x3d {
namespace {

/// The IS that stands in the declaration of a Script's field, in place of any value.
const Link* linkInDeclaration(const Item* node, const Setting& setting) {
  if (node == nullptr || !setting.access || !setting.nodes.empty()) return nullptr;
  const auto found = std::find_if(node->links.begin(), node->links.end(), [&](const Link& it) {
    return it.inner == setting.field && (it.givesValue || !isAuthored(*setting.access));
  });
  return found == node->links.end() ? nullptr : &*found;
}

class ClassicSyntax final : public Syntax {
 public:
  using Syntax::Syntax;

  void beginFile(std::string_view profile, std::string_view version) override {
    text = fmt::format("#X3D V{} utf8\nPROFILE {}", version, profile);
  }
  void component(const std::string& name, int level) override {
    line(fmt::format("COMPONENT {}:{}", name, level));
  }
  void unit(std::string_view category, std::string_view name, std::string_view factor) override {
    line(fmt::format("UNIT {} {} {}", category, name, factor));
  }
  void meta(const std::string& name, const std::string& content) override {
    line(fmt::format("META {} {}", elementsOf(Value::of(name)), elementsOf(Value::of(content))));
  }
  void beginScene() override { text += '\n'; }
  void endFile() override { text += '\n'; }
  void comment(std::string words) override { line("# " + words); }

  void beginInterface(const Declaration& declaration) override {
    line((declaration.urls ? "EXTERNPROTO " : "PROTO ") + declaration.id);
    open('[');
  }
  void beginBody(const Declaration& /*declaration*/) override {
    close(']');
    open('{');
  }
  void endDeclaration(const Declaration& declaration) override {
    close(declaration.urls ? ']' : '}');
    if (declaration.urls) appendValue(*declaration.urls);
  }

  void beginNode(const Item& node, Holder holder) override {
    startNode(holder);
    if (!node.id.empty()) text.append("DEF ").append(node.id) += ' ';
    text += node.declaration != nullptr ? node.declaration->id : node.type->name;
    open('{');
  }
  void links(const Item& node) override {
    if (node.links.empty()) return;
    std::set<const Link*> written;
    for (const Setting& setting : node.settings) written.insert(linkInDeclaration(&node, setting));
    for (const Link& link : node.links) {
      if (!written.contains(&link)) line(spelt(link.inner) + " IS " + spelt(link.outer));
    }
  }
  void endNode(const Item& /*node*/) override { close('}'); }
  void use(const Item& node, Holder holder) override {
    startNode(holder);
    text.append("USE ") += node.id;
  }

  void beginField(Holder field, bool hasValue) override {
    const Setting& setting = *field.setting;
    newLine();
    if (setting.access) text += fmt::format("{} {} ", nameOf(*setting.access), nameOf(setting.value.type()));
    text += spelt(setting.field);
    if (const Link* link = linkInDeclaration(field.node, setting)) {
      text += " IS " + spelt(link->outer);
    } else if (hasValue && setting.value.type() == FieldType::MFNode) {
      open('[');
    } else if (hasValue && !setting.holdsNodes()) {
      appendValue(setting.value);
    }
    fieldEnd_ = text.size();
  }
  void endField(Holder field, bool hasValue) override {
    if (!hasValue || !field.setting->holdsNodes() || linkInDeclaration(field.node, *field.setting) != nullptr)
      return;
    if (isMultiple(field.setting->value.type())) return close(']');
    if (text.size() == fieldEnd_) text += " NULL";
  }

  void route(const RouteStatement& route) override {
    line(fmt::format("ROUTE {}.{} TO {}.{}", route.from->id, spelt(route.output), route.to->id,
                     spelt(route.input)));
  }
  void importNode(const Item& node) override {
    line("IMPORT " + node.source->id + '.' + named(spelt(node.exportedName), node.id));
  }
  void exportNode(const Item& node, const std::string& name) override {
    line("EXPORT " + named(node.id, spelt(name)));
  }

 private:
  static std::string named(const std::string& name, const std::string& as) {
    return name == as ? name : name + " AS " + as;
  }
  [[nodiscard]] const std::string& spelt(const std::string& word) const {
    const auto found = outline_.spellings.find(word);
    return found == outline_.spellings.end() ? word : found->second;
  }

  void line(std::string_view statement) {
    newLine();
    text += statement;
  }
  void startNode(Holder holder) {
    holder.setting == nullptr || isMultiple(holder.setting->value.type()) ? newLine() : void(text += ' ');
  }
  void open(char bracket) {
    (text += ' ') += bracket;
    ++depth_;
    bracketEnd_ = text.size();
  }
  void close(char bracket) {
    --depth_;
    text.size() == bracketEnd_ ? void(text += ' ') : newLine();
    text += bracket;
  }
  void appendValue(const Value& value) {
    const bool isList = isMultiple(value.type());
    text.append(isList ? " [ " : " ").append(elementsOf(value));
    if (isList) text += value.size() == 0 ? "]" : " ]";
  }

  /// These tell whether anything has been written since.
  std::size_t bracketEnd_ = 0;
  std::size_t fieldEnd_ = 0;
};

}  // namespace

std::unique_ptr<Syntax> classicSyntax(Outline& outline) { return std::make_unique<ClassicSyntax>(outline); }

}  // namespace x3flow::x3d
