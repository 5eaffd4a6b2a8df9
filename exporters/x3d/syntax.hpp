// How an encoding spells the statements of an Outline. write() decides their order.
#pragma once

#include "exporters/x3d/outline.hpp"

namespace x3flow::x3d {

/// Where a node or a field stands. A root has neither, and a field of an interface no node.
struct Holder {
  const Item* node = nullptr;
  const Setting* setting = nullptr;
};

class Syntax {
 public:
  explicit Syntax(Outline& outline) : outline_(outline) {}
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;
  virtual ~Syntax() = default;

  virtual void beginFile(std::string_view profile, std::string_view version) = 0;
  virtual void component(const std::string& name, int level) = 0;
  virtual void unit(std::string_view category, std::string_view name, std::string_view factor) = 0;
  virtual void meta(const std::string& name, const std::string& content) = 0;
  virtual void beginScene() = 0;
  virtual void endFile() = 0;
  /// One line.
  virtual void comment(std::string words) = 0;

  virtual void beginInterface(const Declaration& declaration) = 0;
  virtual void beginBody(const Declaration& declaration) = 0;
  virtual void endDeclaration(const Declaration& declaration) = 0;

  virtual void beginNode(const Item& node, Holder holder) = 0;
  virtual void links(const Item& node) = 0;
  virtual void endNode(const Item& node) = 0;
  virtual void use(const Item& node, Holder holder) = 0;
  /// With its value, unless that is nodes, which follow until endField(). An EXTERNPROTO's fields and events
  /// have none.
  virtual void beginField(Holder field, bool hasValue) = 0;
  virtual void endField(Holder field, bool hasValue) = 0;

  virtual void route(const RouteStatement& route) = 0;
  virtual void importNode(const Item& node) = 0;
  virtual void exportNode(const Item& node, const std::string& name) = 0;

  std::string text;

 protected:
  /// Deep nodes are not indented further, or the file would grow with the square of their depth.
  void newLine() {
    constexpr std::size_t deepest = 40;
    text += '\n';
    text.append(2 * std::min(depth_, deepest), ' ');
  }
  /// In Classic syntax without brackets, which is also that of an XML attribute. Long lists of numbers wrap.
  [[nodiscard]] std::string elementsOf(const Value& value) const;

  Outline& outline_;
  std::size_t depth_ = 0;
};

std::unique_ptr<Syntax> classicSyntax(Outline& outline);
std::unique_ptr<Syntax> xmlSyntax(Outline& outline);

/// The outline's names must have been settled.
std::string write(Outline& outline, Syntax& syntax);

}  // namespace x3flow::x3d
