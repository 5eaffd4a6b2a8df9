// The Classic VRML encoding (19776-2), and VRML97.
#include "engine/scanner.hpp"
#include "parsers/readers.hpp"

namespace x3flow {
namespace {

class ClassicReader {
 public:
  ClassicReader(std::string_view text, Builder& builder)
      : text_(text), builder_(builder), in_(text, [this](std::size_t offset, std::string message) {
          builder_.warn(Problem::illegalValue, offset, std::move(message));
        }) {}

  void readFile() {
    const std::string_view header = text_.substr(text_.find('#'));
    const int version =
        versionAt(header.substr(std::min(header.find_first_of("0123456789\n", 4), header.size())));
    builder_.setVersion(header.starts_with("#VRML") ? 20 : std::max(version, 30));
    while (readHeading()) {
    }
    while (!in_.atEnd()) readRoot();
    builder_.finish();
    if (builder_.library().keepsComments()) readComments();
  }

 private:
  /// The header looks like one too.
  void readComments() {
    Scanner rest(text_);
    for (std::size_t at = text_.find_first_of("\r\n", text_.find('#'));
         (at = text_.find_first_of("\"#", at)) != std::string_view::npos;) {
      if (text_[at] == '"') {
        rest.seek(at);
        rest.string();
        at = rest.position();
      } else {
        const std::size_t start = std::exchange(at, text_.find_first_of("\r\n", at));
        builder_.addComment(text_.substr(start + 1, at - start - 1), start);
      }
    }
  }

  /// Old files spell names in Latin-1, though their header says utf8.
  std::string_view decoded(std::string_view name) {
    const bool isAscii = std::all_of(name.begin(), name.end(), [](unsigned char c) { return c < 0x80; });
    return isAscii ? name : decoded_.emplace_back(asUtf8(name));
  }
  std::string_view readName(std::string_view what) { return decoded(in_.word(what)); }

  bool readHeading() {
    const std::size_t at = in_.offset();
    if (in_.take("PROFILE")) {
      builder_.setProfile(in_.word("a profile"));
    } else if (in_.take("COMPONENT")) {
      // Spaces may surround the colon.
      std::string component(in_.word("a component"));
      if (component.find(':') == std::string::npos && in_.peek() == ':') component += in_.word("a colon");
      if (component.ends_with(':')) component += in_.word("a level");
      if (const std::size_t colon = component.find(':'); colon != std::string::npos)
        builder_.addComponent(component.substr(0, colon), component.substr(colon + 1));
    } else if (in_.take("META")) {
      const std::string name = in_.string();
      builder_.addMeta(name, in_.string());
    } else if (in_.take("UNIT")) {
      const std::string_view category = in_.word("a category");
      const std::string_view name = readName("the unit's name");
      if (const auto factor = in_.value(FieldType::SFDouble))
        builder_.setUnit(category, name, factor->as<double>(), at);
    } else {
      return false;
    }
    return true;
  }

  void readRoot() {
    if (!readStatement()) builder_.addRoot(readNode());
  }

  bool readStatement() {
    const std::size_t at = in_.offset();
    if (in_.take("ROUTE")) {
      readRoute(at);
    } else if (in_.take("PROTO")) {
      readProto(at);
    } else if (in_.take("EXTERNPROTO")) {
      readInterface(at, false);
      builder_.endExternProto(in_.value(FieldType::MFString).value_or(Value(FieldType::MFString)));
    } else if (in_.take("IMPORT")) {
      const auto [source, name] = dottedName();
      builder_.importNode(source, name, in_.take("AS") ? readName("a name") : "", at);
    } else if (in_.take("EXPORT")) {
      const std::string_view name = readName("a node's name");
      builder_.exportNode(name, in_.take("AS") ? readName("a name") : "", at);
    } else {
      return false;
    }
    return true;
  }

  std::pair<std::string_view, std::string_view> dottedName() {
    const std::string_view node = readName("a node's name");
    in_.expect('.');
    return {node, readName("a name")};
  }

  void readRoute(std::size_t at) {
    const auto [fromNode, fromField] = dottedName();
    if (!in_.take("TO")) in_.unexpected("TO");
    const auto [toNode, toField] = dottedName();
    builder_.route({fromNode, fromField, toNode, toField, at});
  }

  void readInterface(std::size_t at, bool hasDefaults) {
    const auto nesting = builder_.nest(at);
    builder_.beginInterface(readName("the PROTO's name"), at);
    in_.expect('[');
    while (!in_.take(']')) {
      if (!readDeclaration(hasDefaults)) in_.unexpected("a field declaration or ']'");
    }
  }

  void readProto(std::size_t at) {
    readInterface(at, true);
    const auto nesting = builder_.nest(at);
    builder_.beginBody();
    in_.expect('{');
    while (!in_.take('}')) readRoot();
    builder_.endProto();
  }

  bool readDeclaration(bool hasValue) {
    const std::size_t at = in_.offset();
    const std::optional<Access> access = accessNamed(in_.peekWord());
    if (!access) return false;
    in_.word("an access type");
    const std::optional<FieldType> type = fieldTypeNamed(in_.peekWord());
    if (!type) in_.unexpected("a field type");
    in_.word("a field type");
    const std::string_view name = readName("the field's name");
    const std::optional<FieldIndex> field = builder_.declareField(*access, *type, name, at);
    if (in_.take("IS")) {
      const std::string_view outer = readName("a field of the PROTO");
      if (field) builder_.connect(name, outer, at);
    } else if (hasValue && isAuthored(*access)) {
      readValue(field, at);
    }
    return true;
  }

  NodeId readNode() {
    const std::size_t at = in_.offset();
    if (in_.take("NULL")) return NodeId::null;
    if (in_.take("USE")) return builder_.use(nodeName(), at);
    const std::string_view name = in_.take("DEF") ? nodeName() : "";
    // Like any name, a PROTO's may start with a digit, which is illegal but harmless.
    if (startsNumber() && !startsNode()) in_.unexpected("a node");
    const std::string_view type = readName("a node");
    in_.expect('{');
    const auto nesting = builder_.nest(at);
    if (!builder_.beginNode(type, name, at)) {
      skipNodeBody(type);
      return NodeId::null;
    }
    while (!in_.take('}')) {
      if (!readStatement() && !readDeclaration(true)) readField();
    }
    return builder_.endNode();
  }

  // Exporters put dots in names, which is illegal but harmless outside a ROUTE.
  std::string_view nodeName() {
    const std::string_view name = in_.token();
    if (name.empty()) in_.unexpected("a name");
    return decoded(name);
  }

  bool startsNumber() {
    const char c = in_.peek();
    return (c >= '0' && c <= '9') || c == '-' || c == '+' || c == '.';
  }

  void readField() {
    const std::size_t at = in_.offset();
    if (startsNumber()) in_.unexpected("a field's name or '}'");
    const std::string_view name = readName("a field's name or '}'");
    if (in_.take("IS")) {
      builder_.connect(name, readName("a field of the PROTO"), at);
    } else {
      readValue(builder_.fieldForValue(name, at), at);
    }
  }

  void readValue(std::optional<FieldIndex> field, std::size_t at) {
    if (!field) return skipValue();
    const FieldType type = builder_.openType().fields[*field].type;
    if (scalarOf(type) != Scalar::Node) {
      if (std::optional<Value> value = in_.value(type)) builder_.setValue(*field, std::move(*value), at);
      return;
    }
    builder_.clearChildren(*field, at);
    if (!in_.take('[')) return builder_.addChild(*field, readNode(), at);
    while (!in_.take(']')) {
      if (!readStatement()) builder_.addChild(*field, readNode(), at);
    }
  }

  bool startsNode() {
    const std::size_t at = in_.offset();
    const std::string_view word = in_.token();
    const bool isNode =
        word == "DEF" || word == "USE" || word == "NULL" || (!word.empty() && in_.peek() == '{');
    in_.seek(at);
    return isNode;
  }

  bool skipLiteral() {
    if (in_.peek() == '"') {
      in_.string();
    } else if (startsNumber() && !startsNode()) {
      in_.token();
    } else {
      return in_.take("TRUE") || in_.take("FALSE") || in_.take("true") || in_.take("false");
    }
    return true;
  }

  // The value of a field whose type is not known. Its nodes are kept, since their names may be used.
  void skipValue() {
    if (in_.take('[')) {
      while (!in_.take(']')) {
        if (!skipLiteral() && !readStatement()) readNode();
      }
    } else if (startsNode()) {
      readNode();
    } else {
      while (skipLiteral()) {
      }
    }
  }

  void skipNodeBody(std::string_view type) {
    for (std::size_t depth = 1; depth > 0;) {
      if (in_.atEnd()) in_.unexpected("'}'");
      if (in_.take('{')) {
        ++depth;
      } else if (in_.take('}')) {
        --depth;
      } else if (in_.take("DEF")) {
        builder_.skipName(decoded(in_.token()), type);
      } else if (!skipLiteral() && !in_.take('[') && !in_.take(']')) {
        in_.token();
      }
    }
  }

  std::string_view text_;
  Builder& builder_;
  Scanner in_;
  /// The Builder holds views of them until finish().
  std::deque<std::string> decoded_;
};

}  // namespace

void readClassic(std::string_view text, Builder& builder) { ClassicReader(text, builder).readFile(); }

}  // namespace x3flow
