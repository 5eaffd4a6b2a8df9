#include "parsers/census.hpp"

#include "engine/field_values.hpp"

#include <x3flow/text.hpp>

#include <fmt/core.h>

namespace x3flow {
namespace {

bool mayChooseFile(const FieldValue& argument) {
  return argument.value.type() == FieldType::MFString || argument.value.type() == FieldType::SFBool;
}

}  // namespace

const FieldValue* urlsToLoad(const NodeType& type, List<FieldValue> values) {
  const FieldValue* load = findValue(values, type.indexOf("load"));
  return load == nullptr || load->value.as<bool>() ? findValue(values, type.indexOf("url")) : nullptr;
}

// A URL is relative to the file that wrote it, which IS may make another than the Inline's.
const Body* Census::bodyAt(const FieldValue* urls, std::string_view name) {
  if (urls == nullptr) return nullptr;
  const Document* document = library_.find(urls->value.view<std::string>(), urls->place,
                                           name.empty() ? "an Inline" : "Inline " + std::string(name));
  return document != nullptr ? &document->bodies.front() : nullptr;
}

void Census::failRecursive(Place place) const {
  library_.sources().fail(place, "this Inline is recursive: the file that it loads leads back here");
}

void Census::forgetUnfinished() {
  std::erase_if(sizes_, [](const auto& it) { return !it.second; });
}

std::uint64_t Census::sizeOf(const Body& body, Place place, List<FieldValue> given) {
  std::vector<FieldValue> arguments;
  if (body.passesToInline) {
    std::copy_if(given.begin(), given.end(), std::back_inserter(arguments), mayChooseFile);
    sortIfMany(arguments);
  }
  std::pair key(&body, std::string());
  for (const FieldValue& argument : arguments) {
    appendClassic(key.second.append(fmt::format(" {} {} ", argument.field, argument.place.file)),
                  argument.value, nullptr);
  }
  if (const auto [known, isNew] = sizes_.try_emplace(key); !isNew) {
    if (!known->second) failRecursive(place);
    return *known->second;
  }
  std::uint64_t size = body.nodes.size();
  std::vector<FieldValue> values;
  for (const auto& [id, prototype] : body.expansions) {
    const Node& node = body.nodes[indexOf(id)];
    values.clear();
    if (prototype == nullptr || (prototype->body != nullptr && prototype->body->passesToInline)) {
      // The first value for a field counts.
      for (const IsStatement& connection : body.connectionsOf(id)) {
        if (const FieldValue* outer = findValue(arguments, connection.outer))
          values.push_back({connection.inner.field, outer->place, outer->value});
      }
      const List<FieldValue> own = body.valuesOf(node);
      values.insert(values.end(), own.begin(), own.end());
      if (prototype != nullptr)
        values.insert(values.end(), prototype->defaults.begin(), prototype->defaults.end());
      sortIfMany(values);
    }
    const Body* inner = prototype != nullptr
                            ? prototype->body
                            : bodyAt(urlsToLoad(*node.type, values), body.names->ofNode[indexOf(id)]);
    if (inner == nullptr) continue;
    const Library::Nesting nesting(library_, node.place);
    size += sizeOf(*inner, node.place, values);
    if (size > library_.options().maxNodes) library_.failTooManyNodes(node.place);
  }
  return sizes_[key].emplace(size);
}

}  // namespace x3flow
