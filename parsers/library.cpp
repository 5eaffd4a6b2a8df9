#include "parsers/library.hpp"

#include "engine/scanner.hpp"
#include "engine/spelling.hpp"
#include "nodes/followers/original_dampers.hpp"
#include "nodes/hanim/older_names.hpp"
#include "parsers/importers/importers.hpp"
#include "parsers/readers.hpp"
#include "parsers/urls.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

namespace fs = std::filesystem;

enum class Encoding : std::uint8_t {
  classic,
  xml,
  json,
  nax2,
  nanim2,
  motionMachine,
  bvh,
  vrml1,
  empty,
  unknown
};

Encoding encodingOf(std::string_view text) {
  if (text.starts_with(Text::nax2Magic)) return Encoding::nax2;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.empty()) return Encoding::empty;
  if (text.starts_with("#VRML V1")) return Encoding::vrml1;
  if (text.starts_with("#VRML") || text.starts_with("#X3D")) return Encoding::classic;
  if (text.starts_with('<') && text.find("<X3D") != std::string_view::npos) return Encoding::xml;
  if (text.starts_with('{') && text.find("\"X3D\"") != std::string_view::npos) return Encoding::json;
  if (text.starts_with("HIERARCHY")) return Encoding::bvh;
  if (Scanner words(text); words.take("type") && words.take("nanim2")) return Encoding::nanim2;
  return isMotionMachine(text) ? Encoding::motionMachine : Encoding::unknown;
}

std::string whyNoScene(Encoding encoding) {
  if (encoding == Encoding::empty) return "is empty";
  if (encoding == Encoding::vrml1) return "is VRML 1.0, which has no events; x3flow reads VRML97 and X3D";
  return "is no scene: it has no #VRML or #X3D header, <X3D> element or \"X3D\" object, and is no Nebula, "
         "Motion Machine or BVH file";
}

bool isInside(const fs::path& path, const fs::path& directory) {
  const fs::path relative = path.lexically_relative(directory);
  return !relative.empty() && *relative.begin() != "..";
}

void addFailure(std::string& failures, std::string_view url, std::string_view why) {
  constexpr std::size_t enough = 300;
  if (failures.size() < enough)
    failures += fmt::format("{}{} {}", failures.empty() ? "" : "; ", quote(url), why);
}

// Reading a file takes several times the stack that a nested node does.
constexpr std::uint32_t levelsPerFile = 5;

}  // namespace

Library::Nesting::Nesting(Library& library, Place place, std::uint32_t levels)
    : library_(library), levels_(levels) {
  if (library.depth_ + levels > library.options_.maxDepth) library.failTooDeep(place);
  library.depth_ += levels;
}

void Library::failTooDeep(Place place) const {
  sources_.fail(place, fmt::format("nodes are nested more than {} deep; --max-depth raises this limit",
                                   options_.maxDepth));
}

void Library::failTooManyNodes(Place place) const {
  sources_.fail(place, fmt::format("with its PROTOs and Inlines expanded, the scene has more than {} nodes; "
                                   "--max-nodes raises this limit",
                                   options_.maxNodes));
}

const Document& Library::readFirst(Text text, const fs::path& path) {
  std::error_code error;
  if (!options_.root.empty()) {
    const fs::path given = std::exchange(options_.root, fs::canonical(options_.root, error));
    if (error || !fs::is_directory(options_.root))
      throw LoadError({given.string()}, "the root is no directory");
  }
  Lookup& lookup = byPath_[options_.resolver ? path : fs::weakly_canonical(path, error)];
  read(std::move(text), path, lookup);
  if (lookup.document == nullptr) throw LoadError({path.string(), 1, 1}, "the file " + lookup.failure);
  return *lookup.document;
}

// A file that fails is not read again, however many Inlines ask for it while the scene runs.
template <class ReadText>
void Library::readOnce(ReadText&& readText, const fs::path& path, Place place, Lookup& lookup) {
  const Nesting nesting(*this, place, levelsPerFile);
  try {
    read(readText(), path, lookup);
  } catch (const LoadError&) {
    lookup.error = std::current_exception();
    throw;
  }
}

void Library::warnOfFailedInline(const SceneGraph& graph, NodeId node, const LoadError& error) {
  sources_.warn(Problem::missingFile, graph[node].place,
                fmt::format("Inline {} stays empty: {}: {}", graph.pathOf(node),
                            toString(error.diagnostic().location), error.diagnostic().message));
}

void Library::read(Text text, const fs::path& path, Lookup& lookup) {
  Encoding encoding = encodingOf(text.view());
  // A figure has no header, so one whose first word is wrong would otherwise get no better message.
  if (encoding == Encoding::unknown && documents_.empty() && path.extension() == ".mm")
    encoding = Encoding::motionMachine;
  if (encoding >= Encoding::vrml1) {
    lookup.failure = whyNoScene(encoding);
    return;
  }
  if (encoding == Encoding::xml) decodeXml(text, path.string());
  const auto made = std::make_shared<Document>();
  Document& document = *made;
  documents_.push_back(made);
  lookup.document = &document;
  units_.emplace_back();
  document.file = sources_.add(
      path.string(), encoding == Encoding::nax2 ? std::vector<std::uint32_t>() : lineStartsOf(text.view()));
  Builder builder(*this, document);
  document.isImported = encoding > Encoding::json;
  try {
    if (encoding == Encoding::classic) readClassic(text.view(), builder);
    if (encoding == Encoding::xml) readXml(text, builder);
    if (encoding == Encoding::json) readJson(text, builder);
    if (encoding == Encoding::motionMachine) readMotionMachine(text.view(), builder);
    if (encoding == Encoding::bvh) readBvh(text.view(), builder);
  } catch (const SyntaxError& error) {
    builder.fail(error.offset, error.message);
  }
  if (encoding == Encoding::nax2 || encoding == Encoding::nanim2) {
    document.clip = encoding == Encoding::nanim2 ? readNanim2(text.view(), path.string())
                                                 : readNax2(std::move(text), path.string());
    buildClipPlayer(builder);
  }
  document.isComplete = true;
}

const Library::Lookup& Library::open(std::string_view url, Place place) {
  const std::pair key(place.file, std::string(url));
  if (const auto known = byUrl_.find(key); known != byUrl_.end()) return known->second;
  if (options_.resolver) return byUrl_.emplace(key, openResource(url, place)).first->second;
  if (const std::optional<std::string> bytes = textOfDataUrl(url)) {
    Lookup lookup;
    const std::string name = sources_.name(place.file) + "#data";
    readOnce([&] { return Text(*bytes, name, options_.maxFileSize); }, name, place, lookup);
    return byUrl_.emplace(key, lookup).first->second;
  }
  const std::optional<fs::path> path = localPathOf(url, sources_.name(place.file));
  return byUrl_.emplace(key, path ? openFile(*path, place) : Lookup{nullptr, "is not a local file"})
      .first->second;
}

Library::Lookup Library::openResource(std::string_view url, Place place) {
  url = url.substr(0, url.find('#'));
  const std::string referrer = sources_.name(place.file);
  std::optional<Resource> resource;
  try {
    resource = url.empty() ? Resource{referrer} : options_.resolver(url, referrer);
  } catch (const std::exception& error) {
    return {nullptr, std::string("could not be resolved: ") + error.what()};
  }
  if (!resource) return {nullptr, "was not found"};
  const auto [entry, isNew] = byPath_.try_emplace(resource->name);
  if (entry->second.error) std::rethrow_exception(entry->second.error);
  if (isNew)
    readOnce([&] { return Text(resource->bytes, resource->name, options_.maxFileSize); }, resource->name,
             place, entry->second);
  return entry->second;
}

const Library::Lookup& Library::openFile(const fs::path& path, Place place) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  const auto [entry, isNew] = byPath_.try_emplace(error ? path : real);
  Lookup& lookup = entry->second;
  if (lookup.error) std::rethrow_exception(lookup.error);
  if (!isNew) return lookup;
  if (!options_.root.empty() && (error || !isInside(real, options_.root))) {
    lookup.failure = "is outside the root directory";
  } else if (!fs::is_regular_file(path, error)) {
    lookup.failure = fs::exists(path, error) ? "is not a regular file" : "was not found";
  } else {
    // With a link on the way, the shorter name could mean another file.
    const fs::path shorter = path.lexically_normal();
    readOnce([&] { return Text::read(path, options_.maxFileSize); },
             fs::equivalent(shorter, path, error) ? shorter : path, place, lookup);
  }
  return lookup;
}

const Document* Library::find(List<std::string> urls, Place place, std::string_view what) {
  std::string failures;
  for (const std::string& url : urls) {
    if (url.empty()) continue;
    const Lookup& lookup = open(url, place);
    if (lookup.document != nullptr) return lookup.document;
    addFailure(failures, url, lookup.failure);
  }
  if (!failures.empty())
    sources_.warn(Problem::missingFile, place, fmt::format("{} stays empty: {}", what, failures));
  return nullptr;
}

const Prototype* Library::findDefinition(const Prototype& external, std::string& failures) {
  const Value urls = external.urls.value_or(Value(FieldType::MFString));
  for (const std::string& url : urls.view<std::string>()) {
    const Lookup& lookup = open(url, external.place);
    if (lookup.document == nullptr) {
      addFailure(failures, url, lookup.failure);
      continue;
    }
    const std::string_view name = fragmentOf(url);
    const NameMap<const Prototype*>& offered = lookup.document->offered;
    if (const auto found = offered.find(name); found != offered.end()) return found->second;
    if (!lookup.document->isComplete) {
      sources_.fail(external.place, fmt::format("EXTERNPROTO {} is recursive: {} uses it before defining it",
                                                external.type->name, quote(url)));
    }
    addFailure(failures, url, name.empty() ? "has no PROTO" : "has no such PROTO");
  }
  return nullptr;
}

void Library::define(Prototype& external) {
  if (!external.urls) return;
  std::string failures;
  const Prototype* definition = findDefinition(external, failures);
  external.urls.reset();
  const std::shared_ptr<const NodeType> declared = external.type;
  if (definition == nullptr) {
    if (auto native = nativeDamperFor(*declared, false)) {
      external.type = std::move(native);
    } else if (auto figure = nativeHAnimFor(*declared, true)) {
      external.type = std::move(figure);
    } else {
      sources_.warn(Problem::missingFile, external.place,
                    fmt::format("EXTERNPROTO {} has no definition, so its instances do nothing: {}",
                                declared->name, failures.empty() ? "it has no URL" : failures));
    }
    return;
  }

  // The definition's fields keep their indices, which its body's IS statements use.
  external.type = std::make_shared<NodeType>(*definition->type);
  if (external.type->isPrototype) external.type->name = declared->name;
  external.body = definition->body;
  external.defaults = definition->defaults;
  for (const FieldInfo& field : declared->fields) {
    const std::optional<FieldIndex> defined = external.type->findAny(field.name);
    if (defined && external.type->fields[*defined].type == field.type) continue;
    sources_.warn(Problem::unknownField, external.place,
                  fmt::format("EXTERNPROTO {} declares {} {}, which its definition lacks", declared->name,
                              nameOf(field.type), field.name));
    external.type->add(field);
  }
}

}  // namespace x3flow
