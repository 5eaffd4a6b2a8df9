// The JSON encoding. It spells the same document as XML does, so it is made into elements and read as those.
#include "parsers/elements.hpp"
#include "parsers/readers.hpp"

#include <x3flow/text.hpp>

#include <simdjson.h>

namespace x3flow {
namespace {

namespace json = simdjson::ondemand;

static_assert(Text::padding >= simdjson::SIMDJSON_PADDING);

/// Where the first string starts that is unclosed, holds a control character or is not UTF-8. simdjson finds
/// those in a pass that keeps no position.
std::size_t firstBadString(std::string_view text) {
  for (std::size_t start = text.find('"'); start != std::string_view::npos;) {
    std::size_t end = start + 1;
    while (end < text.size() && text[end] != '"' && static_cast<unsigned char>(text[end]) >= ' ')
      end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size() || text[end] != '"' || !simdjson::validate_utf8(text.substr(start, end - start)))
      return start;
    start = text.find('"', end + 1);
  }
  return 0;
}

class JsonReader {
 public:
  JsonReader(std::string_view text, Builder& builder) : text_(text), builder_(builder) {}

  void readFile() {
    parse();
    const pugi::xml_node x3d = elements_.child("X3D");
    if (x3d.empty()) builder_.fail(0, "the outermost object must hold \"X3D\"");
    std::sort(offsets_.begin(), offsets_.end(),
              [](const auto& a, const auto& b) { return std::less()(a.first, b.first); });
    readElements(
        x3d,
        [&](const char* name) {
          return std::partition_point(offsets_.begin(), offsets_.end(),
                                      [&](const auto& it) { return std::less()(it.first, name); })
              ->second;
        },
        builder_);
  }

 private:
  void parse() {
    json::parser parser;
    if (parser.allocate(text_.size(), std::size_t{8} * LoadOptions::mostDepth) != simdjson::SUCCESS)
      throw std::bad_alloc();
    std::optional<json::document> document;
    const auto position = [&]() -> std::optional<std::size_t> {
      const char* at = nullptr;
      if (!document || document->current_location().get(at) != simdjson::SUCCESS) return std::nullopt;
      return std::min(offsetOf(at), text_.size());
    };
    try {
      document = parser.iterate(text_.data(), text_.size(), text_.size() + Text::padding).value();
      readMembers(document->get_object(), elements_);
    } catch (const simdjson::simdjson_error& error) {
      builder_.fail(document ? position().value_or(lastOffset_) : firstBadString(text_),
                    std::string("the JSON is not well formed: ") + error.what());
    }
    if (const auto rest = position()) builder_.fail(*rest, "the JSON goes on after its end");
  }

  [[nodiscard]] std::size_t offsetOf(const char* at) const {
    return static_cast<std::size_t>(at - text_.data());
  }

  template <class Item>
  Item located(Item item) {
    if (item.empty()) throw std::bad_alloc();
    offsets_.emplace_back(item.name(), lastOffset_);
    return item;
  }

  /// `container` is the field that the object's nodes stand in, if it is the value of a `-name` member.
  void readMembers(json::object object, pugi::xml_node element, const std::string& container = "") {
    for (json::field member : object) {
      lastOffset_ = offsetOf(member.key().raw()) - 1;
      const std::string key(member.unescaped_key().value());
      json::value value = member.value();
      if (key.starts_with('@') && key.size() > 1) {
        pugi::xml_attribute attribute = located(element.append_attribute(key.c_str() + 1));
        scratch_.clear();
        appendValue(value, false);
        attribute.set_value(scratch_.data(), scratch_.size());
      } else if (key.starts_with('-')) {
        forEachObject(value, [&](json::object holder) { readMembers(holder, element, key.substr(1)); });
      } else if (key == "#sourceText" || key == "#sourceCode") {
        addText(value, element, pugi::node_cdata);
      } else if (key == "#comment") {
        addText(value, element, pugi::node_comment);
      } else if (!key.starts_with('#') && !key.empty()) {
        forEachObject(value, [&](json::object inner) { readElement(inner, element, key, container); });
      }
    }
  }

  /// A string, or a string for each line.
  void addText(json::value value, pugi::xml_node element, pugi::xml_node_type kind) {
    std::string source;
    if (value.type() == json::json_type::string) {
      source = value.get_string().value();
    } else if (value.type() == json::json_type::array) {
      for (json::value line : value.get_array()) {
        if (line.type() == json::json_type::string) source.append(line.get_string().value()) += '\n';
      }
    }
    if (source.empty()) return;
    pugi::xml_node text = element.append_child(kind);
    text.set_value(source.c_str());
    offsets_.emplace_back(text.value(), lastOffset_);
  }

  void readElement(json::object object, pugi::xml_node parent, const std::string& name,
                   const std::string& container) {
    pugi::xml_node element = located(parent.append_child(name.c_str()));
    // Scenes are converted from XML with everything that has no containerField in -children.
    if (!container.empty() && container != "children") {
      located(element.append_attribute("containerField")).set_value(container.c_str());
    }
    readMembers(object, element);
  }

  template <class Visitor>
  void forEachObject(json::value value, const Visitor& visit) {
    // A node takes two levels here, and a PROTO's field more; the builder enforces the limit itself.
    if (++depth_ > 2 * builder_.library().options().maxDepth + 10)
      builder_.library().failTooDeep(builder_.placeOf(lastOffset_));
    const json::json_type type = value.type();
    if (type == json::json_type::object) visit(value.get_object());
    if (type == json::json_type::array) {
      for (json::value item : value.get_array()) {
        if (item.type() == json::json_type::object) visit(item.get_object());
      }
    }
    --depth_;
  }

  /// In the syntax of an XML attribute.
  void appendValue(json::value value, bool inList) {
    const json::json_type type = value.type();
    if (type == json::json_type::array && !inList) {
      for (const json::value item : value.get_array()) {
        appendValue(item, true);
        scratch_ += ' ';
      }
    } else if (type == json::json_type::string) {
      const std::string_view text = value.get_string();
      if (inList) {
        appendClassic(scratch_, Value::of(std::string(text)), nullptr);
      } else {
        scratch_ += text;
      }
    } else if (type != json::json_type::null) {
      const std::string_view token = value.raw_json_token();
      scratch_ += token.substr(0, token.find_first_of(" \t\r\n"));
    }
  }

  std::string_view text_;
  Builder& builder_;
  pugi::xml_document elements_;
  /// By the address of an element's or attribute's name, or of a text.
  std::vector<std::pair<const char*, std::size_t>> offsets_;
  std::size_t lastOffset_ = 0;
  std::size_t depth_ = 0;
  std::string scratch_;
};

}  // namespace

void readJson(const Text& text, Builder& builder) { JsonReader(text.view(), builder).readFile(); }

}  // namespace x3flow
