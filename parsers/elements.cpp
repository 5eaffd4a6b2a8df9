#include "parsers/elements.hpp"

#include "engine/scanner.hpp"
#include "engine/spelling.hpp"
#include "nodes/standard.hpp"
#include "parsers/readers.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

using Element = pugi::xml_node;

std::string_view nameOf(Element element) { return element.name(); }
std::string_view attribute(Element element, const char* name) { return element.attribute(name).value(); }

template <class Visitor>
void forEachElement(Element parent, Visitor&& visit) {
  for (Element child = parent.first_child(); !child.empty(); child = child.next_sibling()) {
    if (child.type() == pugi::node_element) visit(child);
  }
}

/// In the order of the file, and without recursion.
template <class Visitor>
void forEachBelow(Element top, const Visitor& visit) {
  top.find_node([&](Element below) {
    visit(below);
    return false;
  });
}

bool isMarkup(std::string_view attribute) {
  constexpr std::array names{"DEF", "USE", "containerField", "class", "id", "xmlns"};
  return std::find(names.begin(), names.end(), attribute) != names.end() ||
         attribute.find(':') != std::string_view::npos;
}

class ElementReader {
 public:
  ElementReader(const OffsetOf& offsetOf, Builder& builder)
      : offsetOf_(offsetOf),
        builder_(builder),
        scanner_({}, [this](std::size_t /*offset*/, const std::string& message) { complain(message); }) {}

  void readFile(Element x3d) {
    const int version = versionAt(attribute(x3d, "version"));
    builder_.setVersion(version >= 30 ? version : 40);
    for (const Element unit : x3d.child("head").children("unit")) {
      if (const auto factor = parse(unit.attribute("conversionFactor"), FieldType::SFDouble)) {
        builder_.setUnit(attribute(unit, "category"), attribute(unit, "name"), factor->as<double>(),
                         at(unit));
      }
    }
    builder_.setProfile(attribute(x3d, "profile"));
    for (const Element component : x3d.child("head").children("component"))
      builder_.addComponent(attribute(component, "name"), attribute(component, "level"));
    for (const Element meta : x3d.child("head").children("meta")) {
      builder_.addMeta(attribute(meta, meta.attribute("name").empty() ? "http-equiv" : "name"),
                       attribute(meta, "content"));
    }
    forEachElement(x3d, [&](Element part) {
      if (nameOf(part) == "Scene") {
        readRoots(part);
      } else if (nameOf(part) != "head") {
        builder_.warn(Problem::unknownNode, at(part),
                      quote(nameOf(part)) + " is outside the Scene, so it is skipped");
      }
    });
    builder_.finish();
    if (builder_.library().keepsComments()) forEachBelow(x3d.root(), [&](Element it) { readComments(it); });
  }

 private:
  template <class Item>
  [[nodiscard]] std::size_t at(Item item) const {
    return offsetOf_(item.name());
  }

  /// Attributes that are meant only for people count as comments.
  void readComments(Element element) {
    if (element.type() == pugi::node_comment && *element.value() != '\0')
      builder_.addComment(element.value(), offsetOf_(element.value()));
    for (const char* key : {"appinfo", "documentation", "class", "id", "style", "lang", "scheme"}) {
      const std::string_view text = attribute(element, key);
      if (text.empty() || (std::string_view(key) == "style" && nameOf(element).ends_with("FontStyle")))
        continue;
      const std::string_view name = element.attribute("name").as_string(element.name());
      builder_.addComment(fmt::format("{} {}: {}", name, key, text), at(element) - 1);
    }
  }

  void readRoots(Element parent) {
    forEachElement(parent, [&](Element child) {
      if (!readStatement(child)) builder_.addRoot(readNode(child));
    });
  }

  bool readStatement(Element element) {
    const std::string_view name = nameOf(element);
    const auto text = [&](const char* key) { return attribute(element, key); };
    if (name == "ROUTE") {
      builder_.route({text("fromNode"), text("fromField"), text("toNode"), text("toField"), at(element)});
    } else if (name == "ProtoDeclare" || name == "ExternProtoDeclare") {
      readProto(element);
    } else if (name == "IMPORT") {
      // X3D 3.0 called importedDEF exportedDEF.
      builder_.importNode(text("inlineDEF"),
                          text(text("importedDEF").empty() ? "exportedDEF" : "importedDEF"), text("AS"),
                          at(element));
    } else if (name == "EXPORT") {
      builder_.exportNode(text("localDEF"), text("AS"), at(element));
    } else {
      return false;
    }
    return true;
  }

  void readProto(Element element) {
    const auto nesting = builder_.nest(at(element));
    const bool isExternal = nameOf(element) == "ExternProtoDeclare";
    builder_.beginInterface(attribute(element, "name"), at(element));
    for (const Element field : (isExternal ? element : element.child("ProtoInterface")).children("field"))
      readDeclaration(field);
    if (isExternal) {
      builder_.endExternProto(
          parse(element.attribute("url"), FieldType::MFString).value_or(Value(FieldType::MFString)));
    } else {
      builder_.beginBody();
      readRoots(element.child("ProtoBody"));
      builder_.endProto();
    }
  }

  void readDeclaration(Element element) {
    const std::string_view name = attribute(element, "name");
    // Shaders written for X3DOM leave it out.
    const std::optional<Access> access = element.attribute("accessType").empty()
                                             ? Access::inputOutput
                                             : accessNamed(attribute(element, "accessType"));
    const std::optional<FieldType> type = fieldTypeNamed(attribute(element, "type"));
    if (!access || !type) {
      const char* faulty = access ? "type" : "accessType";
      builder_.warn(Problem::unknownField, at(element),
                    fmt::format("the field {} is skipped: its {} is {}", quote(name), faulty,
                                quote(attribute(element, faulty))));
      return;
    }
    const std::optional<FieldIndex> field = builder_.declareField(*access, *type, name, at(element));
    if (field && isAuthored(*access)) readFieldValue(element, field);
  }

  /// A <field> or <fieldValue>. Nodes are kept even where the field is unknown, since their names may be
  /// used.
  void readFieldValue(Element element, std::optional<FieldIndex> field) {
    const bool takesNodes = field && scalarOf(builder_.openType().fields[*field].type) == Scalar::Node;
    if (takesNodes) {
      builder_.clearChildren(*field, at(element));
    } else if (const pugi::xml_attribute value = element.attribute("value"); field && !value.empty()) {
      setValue(*field, value);
    }
    forEachElement(element, [&](Element child) {
      const NodeId node = readStatement(child) ? NodeId::null : readNode(child);
      if (takesNodes) builder_.addChild(*field, node, at(element));
    });
  }

  NodeId readNode(Element element) {
    const std::size_t offset = at(element);
    if (const std::string_view used = attribute(element, "USE"); !used.empty())
      return builder_.use(used, offset);
    if (nameOf(element) == "NULL") return NodeId::null;
    const auto nesting = builder_.nest(offset);
    const bool isInstance = nameOf(element) == "ProtoInstance";
    const std::string_view type = isInstance ? attribute(element, "name") : nameOf(element);
    if (!builder_.beginNode(type, attribute(element, "DEF"), offset,
                            isInstance ? Builder::Prefer::prototype : Builder::Prefer::standard)) {
      forEachBelow(element, [&](Element below) {
        if (!below.attribute("DEF").empty()) builder_.skipName(attribute(below, "DEF"), type);
      });
      return NodeId::null;
    }
    for (const pugi::xml_attribute given : element.attributes()) {
      const std::string_view name = given.name();
      if (isMarkup(name) || (isInstance && name == "name")) continue;
      if (name == "style" && (isInstance || !builder_.openType().find(name)))
        continue;  // CSS, except on FontStyle
      if (const auto field = builder_.fieldForValue(name, at(given))) setValue(*field, given);
    }
    if (builder_.openType().isExtensible) {
      // They come first, because IS may stand before them.
      for (const Element field : element.children("field")) readDeclaration(field);
    }
    if (!element.text().empty()) readSource(element);
    forEachElement(element, [&](Element child) { readChild(child); });
    return builder_.endNode();
  }

  /// The text within a Script or a shader is the last of its URLs.
  void readSource(Element element) {
    const NodeType& type = builder_.openType();
    const std::optional<FieldIndex> url = type.find("url");
    if (!url || type.fields[*url].type != FieldType::MFString ||
        !(type.isExtensible || isStandard(type, "ShaderPart")))
      return;
    const Value given =
        parse(element.attribute("url"), FieldType::MFString).value_or(Value(FieldType::MFString));
    std::vector<std::string> urls(given.view<std::string>().begin(), given.view<std::string>().end());
    std::string& source = urls.emplace_back();
    for (const Element part : element.children()) {
      if (part.type() == pugi::node_cdata || part.type() == pugi::node_pcdata) source += part.value();
    }
    builder_.setValue(*url, Value::of(List<std::string>(urls)), at(element));
  }

  void readChild(Element child) {
    const std::string_view name = nameOf(child);
    if (name == "IS") {
      for (const Element link : child.children("connect")) {
        builder_.connect(attribute(link, "nodeField"), attribute(link, "protoField"), at(link));
      }
    } else if (name == "fieldValue") {
      readFieldValue(child, builder_.fieldForValue(attribute(child, "name"), at(child)));
    } else if (name == "field") {
      if (!builder_.openType().isExtensible) readDeclaration(child);
    } else if (!readStatement(child)) {
      if (const NodeId node = readNode(child); node != NodeId::null) attach(node, child);
    }
  }

  void attach(NodeId node, Element element) {
    const NodeType& parent = builder_.openType();
    std::string_view container = attribute(element, "containerField");
    // A USE of a node from another scope has only its element to tell its type.
    const NodeType* named =
        builder_.typeOf(node).isPlaceholder ? standardNodes().find(nameOf(element)) : nullptr;
    if (container.empty()) container = (named != nullptr ? *named : builder_.typeOf(node)).containerField;
    if (element.attribute("containerField").empty() && container == "metadata" &&
        parent.name == "MetadataSet")
      container = "value";
    // A motion may also stand by itself, to be USEd.
    if (container == "motions" && !parent.find(container)) container = "children";
    const std::optional<FieldIndex> field = parent.find(container);
    if (field && scalarOf(parent.fields[*field].type) == Scalar::Node &&
        isAuthored(parent.fields[*field].access)) {
      builder_.addChild(*field, node, at(element));
    } else {
      builder_.warn(Problem::unknownField, at(element),
                    fmt::format("{} has no node field {} to hold this {}; name one with containerField{}",
                                parent.name, quote(container), nameOf(element), parent.hint(container)));
    }
  }

  void setValue(FieldIndex field, pugi::xml_attribute given) {
    const FieldType type = builder_.openType().fields[field].type;
    if (scalarOf(type) == Scalar::Node) {
      parsing_ = given;
      if (const std::string_view text = given.value(); !text.empty() && text != "NULL")
        complain("a node must be an element");
    } else if (std::optional<Value> value = parse(given, type)) {
      builder_.setValue(field, std::move(*value), at(given));
    }
  }

  std::optional<Value> parse(pugi::xml_attribute given, FieldType type) {
    if (given.empty()) return std::nullopt;
    const std::string_view text = given.value();
    if (scalarOf(type) == Scalar::String) {
      // An MFString without quotes is one string.
      const std::size_t first = text.find_first_not_of(" \t\r\n");
      if (type == FieldType::SFString || (first != std::string_view::npos && text[first] != '"'))
        return Value::of(std::string(text), type);
    }
    parsing_ = given;
    scanner_.reset(text);
    try {
      return scanner_.rest(type);
    } catch (const SyntaxError& error) {
      complain(error.message);
      return std::nullopt;
    }
  }

  void complain(const std::string& message) {
    builder_.warn(Problem::illegalValue, at(parsing_), fmt::format("{}: {}", parsing_.name(), message));
  }

  const OffsetOf& offsetOf_;
  Builder& builder_;
  Scanner scanner_;
  pugi::xml_attribute parsing_;
};

}  // namespace

void readElements(pugi::xml_node x3d, const OffsetOf& offsetOf, Builder& builder) {
  ElementReader(offsetOf, builder).readFile(x3d);
}

}  // namespace x3flow
