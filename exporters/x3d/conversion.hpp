// What the files of one export share: the scene's own, and those that it takes in as `data:` URLs.
#pragma once

#include "exporters/x3d/profile.hpp"
#include "exporters/x3d/standing.hpp"
#include "exporters/x3d/urls.hpp"
#include "exporters/x3d/x3d.hpp"
#include "parsers/library.hpp"

namespace x3flow::x3d {

/// A loaded scene has forgotten its PROTOs and much else, so this reads its files again.
class Conversion {
 public:
  Conversion(Playback& playback, const X3dOptions& options);
  Exported run();

  /// Null for a scene as it was loaded.
  [[nodiscard]] const Standing* standing() const { return standing_ ? &*standing_ : nullptr; }
  /// A value of the running scene, as a file with these units writes it.
  Value inUnits(FieldRef field, const Value& value, const Units& units);
  [[nodiscard]] const Units& unitsOf(std::uint32_t file) { return library_.units()[file]; }
  /// One of stand_ins.x3dv or resumption.x3dv.
  const Prototype& suppliedPrototype(std::string_view name);

  /// The first that the URLs name. Null if there is none, or it cannot be loaded.
  const Document* find(const Value& urls, Place place);
  /// What the export writes for them. A file that other tools could not play is converted and taken in.
  Value urlsFor(const Value& urls, Place place, Target target);
  /// The URL of an Inline's contents as they stand. Nothing, after a warning, if there is no room for them.
  std::optional<Value> urlOfContents(NodeId node, Place place);
  /// Whether only x3flow could play it.
  bool needsConverting(const Document& document);

  /// A PROTO or file that is written once for each of its uses could make a small scene's export enormous.
  /// False, after a warning about `what`, once such copies have taken all their room.
  bool hasRoomFor(std::size_t bytes, Place place, std::string_view what);
  void leaveOut(Place place, std::string message);

 private:
  /// `scope` is its instance in the running scene, or `none` for the file as it is.
  std::string textOf(const Document& document, std::uint32_t scope);
  std::string urlOf(const Document& document, std::uint32_t scope);
  bool isTakenIn(const Document& document, const Value& urls, Place place, Target target);
  void noteSkipped(const Document& document);
  const std::filesystem::path& pathOf(std::uint32_t file);

  const X3dOptions& options_;
  std::optional<Standing> standing_;
  const SceneGraph& graph_;
  const TypeNames inlinedTypes_ = inlinedTypes(graph_);
  std::optional<Measures> measures_;
  Library library_;
  /// Of the export.
  std::filesystem::path folder_;
  /// By file.
  std::map<std::uint32_t, std::filesystem::path> paths_;
  NameMap<const Prototype*> supplied_;
  std::unordered_map<const Document*, bool> needsConverting_;
  std::map<std::pair<const Document*, Target>, Value> converted_;
  std::size_t copiedBytes_ = 0;
};

}  // namespace x3flow::x3d
