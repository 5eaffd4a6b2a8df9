#include "exporters/x3d/conversion.hpp"

#include "engine/world_state.hpp"
#include "exporters/x3d/clip_text.hpp"
#include "exporters/x3d/names.hpp"
#include "exporters/x3d/outliner.hpp"
#include "exporters/x3d/stand_ins.hpp"
#include "exporters/x3d/syntax.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace x3d {
namespace {

namespace fs = std::filesystem;

fs::path realFolderOf(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file).parent_path()); }

std::optional<Standing> standingOf(Playback& playback, std::optional<double> time) {
  return time ? std::optional<Standing>(std::in_place, playback, *time) : std::nullopt;
}

}  // namespace

Conversion::Conversion(Playback& playback, const X3dOptions& options)
    : options_(options),
      standing_(standingOf(playback, options.at)),
      graph_(WorldState::of(playback.world).graph()),
      library_(options.load, Library::Comments::keep),
      folder_(realFolderOf(options.destination.empty() ? fs::path(graph_.sources.name(0))
                                                       : options.destination)) {}

Exported Conversion::run() {
  const fs::path path = graph_.sources.name(0);
  if (std::error_code error; !fs::is_regular_file(path, error))
    throw LoadError({path.string()}, "only a regular file can be exported as X3D, since it is read twice");
  const Document& document = library_.readFirst(Text::read(path, options_.load.maxFileSize), path);
  Exported exported{textOf(document, standing_ ? 0 : none)};
  library_.sources().sortWarnings();
  const std::vector<Diagnostic>& warnings = library_.sources().warnings();
  std::copy_if(warnings.begin(), warnings.end(), std::back_inserter(exported.leftOut),
               [](const Diagnostic& it) { return it.problem == Problem::leftOut; });
  if (standing_)
    exported.leftOut.insert(exported.leftOut.end(), standing_->stopped().begin(), standing_->stopped().end());
  return exported;
}

std::string Conversion::textOf(const Document& document, std::uint32_t scope) {
  Outline outline;
  drawOutline(*this, document, scope, outline);
  settleNames(outline, options_.encoding);
  settleProfile(outline, inlinedTypes_);
  const bool isXml = options_.encoding == X3dOptions::Encoding::xml;
  std::string text = write(outline, *(isXml ? xmlSyntax(outline) : classicSyntax(outline)));
  for (auto& [place, message] : outline.losses) leaveOut(place, std::move(message));
  noteSkipped(document);
  return text;
}

// The load has named each of them already.
void Conversion::noteSkipped(const Document& document) {
  if (document.skipped.empty()) return;
  const auto first = std::min_element(document.skipped.begin(), document.skipped.end());
  const std::size_t others = document.skipped.size() - 1;
  leaveOut({document.file, *first},
           others == 0 ? "what the load skipped here is left out"
                       : fmt::format("what the load skipped here, and in {} more place{}, is left out",
                                     others, others == 1 ? "" : "s"));
}

std::string Conversion::urlOf(const Document& document, std::uint32_t scope) {
  const bool isXml = options_.encoding == X3dOptions::Encoding::xml;
  return dataUrl(isXml ? "model/x3d+xml" : "model/x3d-vrml", textOf(document, scope));
}

Value Conversion::inUnits(FieldRef field, const Value& value, const Units& units) {
  if (units == Units{}) return value;
  if (!measures_) measures_.emplace(graph_);
  return measures_->inUnits(field, value, units);
}

const Prototype& Conversion::suppliedPrototype(std::string_view name) {
  if (supplied_.empty()) {
    for (const auto& [text, file] :
         {std::pair(standInText, "stand_ins.x3dv"), {resumptionText, "resumption.x3dv"}}) {
      const Document& document = library_.readFirst(Text(text, "", text.size()), file);
      supplied_.insert(document.offered.begin(), document.offered.end());
    }
  }
  return *supplied_.at(std::string(name));
}

const Document* Conversion::find(const Value& urls, Place place) {
  try {
    return library_.find(urls.view<std::string>(), place, "");
  } catch (const LoadError&) {
    // The scene has loaded, so it does not ask for this file yet.
    return nullptr;
  }
}

bool Conversion::needsConverting(const Document& document) {
  const auto [known, isNew] = needsConverting_.try_emplace(&document, document.isImported);
  bool& needs = known->second;
  if (!isNew) return needs;
  for (const Body& body : document.bodies) {
    for (const Node& node : body.nodes) {
      if (needs) return true;
      needs = !document.hasStandIns && isOwnNode(*node.type);
      if (!isStandard(*node.type, "Inline")) continue;
      for (const FieldValue& it : body.valuesOf(node)) {
        const Document* inner = it.field == node.type->indexOf("url") ? find(it.value, it.place) : nullptr;
        if (inner != nullptr && needsConverting(*inner)) needs = true;
      }
    }
  }
  return needs;
}

bool Conversion::isTakenIn(const Document& document, const Value& urls, Place place, Target target) {
  if (target == Target::clip) return document.clip != nullptr;
  // The relative URLs within a `data:` URL start from the file that holds it.
  const bool moves =
      urls.view<std::string>()[0].starts_with("data:") && pathOf(place.file).parent_path() != folder_;
  return moves || needsConverting(document);
}

Value Conversion::urlsFor(const Value& urls, Place place, Target target) {
  const Document* document = target >= Target::scene ? find(urls, place) : nullptr;
  // The run knows nothing of a file that an Inline has yet to load.
  if (std::error_code missing; document != nullptr && fs::equivalent(library_.sources().name(document->file),
                                                                     options_.destination, missing))
    throw Error("the output would overwrite the input " + library_.sources().name(document->file));
  if (document != nullptr && isTakenIn(*document, urls, place, target)) {
    const std::string name = library_.sources().name(document->file);
    // A file that leads back to itself finds its own entry still empty.
    const auto [entry, isNew] = converted_.try_emplace({document, target}, FieldType::MFString);
    try {
      if (isNew) {
        entry->second = Value::of(target == Target::clip ? dataUrl("text/plain", nanim2Of(*document->clip))
                                                         : urlOf(*document, none),
                                  FieldType::MFString);
      }
    } catch (const Error& error) {
      leaveOut(place, fmt::format("{} is not converted: {}", name, error.what()));
    }
    const List<std::string> url = entry->second.view<std::string>();
    if (!url.empty() && (isNew || hasRoomFor(url[0].size(), place, "the conversion of " + name)))
      return entry->second;
  }
  std::vector<std::string> moved;
  for (const std::string& url : urls.view<std::string>())
    moved.push_back(rebased(url, pathOf(place.file), folder_));
  return Value::of(List<std::string>(moved));
}

std::optional<Value> Conversion::urlOfContents(NodeId node, Place place) {
  const std::string what = "what has changed within " + graph_.pathOf(node);
  if (!hasRoomFor(0, place, what)) return std::nullopt;
  // The two readings number the files alike only until an Inline changes.
  const FieldValue urls = standing_.value().urlsOf(node);
  Place referrer{0, urls.place.offset};
  const Sources& sources = library_.sources();
  while (referrer.file + 1 < sources.count() &&
         sources.name(referrer.file) != graph_.sources.name(urls.place.file))
    ++referrer.file;
  const Document* document = find(urls.value, referrer);
  if (document == nullptr)
    library_.sources().fail(place, "the file of this Inline has changed since it was loaded");
  const std::string url = urlOf(*document, graph_[node].contents);
  if (!hasRoomFor(url.size(), place, what)) return std::nullopt;
  return Value::of(url, FieldType::MFString);
}

bool Conversion::hasRoomFor(std::size_t bytes, Place place, std::string_view what) {
  constexpr std::size_t mostMegabytes = 256;
  copiedBytes_ += bytes;
  if (copiedBytes_ <= mostMegabytes << 20U) return true;
  leaveOut(place, fmt::format("{} is left out: copies of PROTOs and files already take {} MiB", what,
                              mostMegabytes));
  return false;
}

void Conversion::leaveOut(Place place, std::string message) {
  library_.sources().warn(Problem::leftOut, place, std::move(message));
}

const fs::path& Conversion::pathOf(std::uint32_t file) {
  const auto [entry, isNew] = paths_.try_emplace(file, library_.sources().name(file));
  if (isNew) entry->second = realFolderOf(entry->second) / entry->second.filename();
  return entry->second;
}

}  // namespace x3d

Exported toX3d(Playback& playback, const X3dOptions& options) {
  return x3d::Conversion(playback, options).run();
}

}  // namespace x3flow
