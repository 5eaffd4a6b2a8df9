// The files of one scene. Each is read once, however often it is referred to.
#pragma once

#include "nodes/units.hpp"
#include "parsers/document.hpp"
#include "parsers/text.hpp"

#include <x3flow/load.hpp>

namespace x3flow {

class Library {
 public:
  enum class Comments : std::uint8_t { skip, keep };

  /// A copy shares the documents read so far.
  explicit Library(LoadOptions options, Comments comments = Comments::skip)
      : options_(std::move(options)), comments_(comments) {}

  /// The scene's own file.
  const Document& readFirst(Text text, const std::filesystem::path& path);
  /// The first of the URLs that names a scene. Null, after a warning about `what`, if none does.
  const Document* find(List<std::string> urls, Place place, std::string_view what);
  /// Gives an EXTERNPROTO its definition, if it has none yet.
  void define(Prototype& external);

  /// Refuses one more level of nesting than the limit allows. Files within files count on from each other.
  class Nesting {
   public:
    Nesting(Library& library, Place place, std::uint32_t levels = 1);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { library_.depth_ -= levels_; }

   private:
    Library& library_;
    std::uint32_t levels_;
  };

  /// For one that was to be loaded while the scene runs.
  void warnOfFailedInline(const SceneGraph& graph, NodeId node, const LoadError& error);
  [[noreturn]] void failTooDeep(Place place) const;
  [[noreturn]] void failTooManyNodes(Place place) const;

  [[nodiscard]] const LoadOptions& options() const { return options_; }
  [[nodiscard]] bool keepsComments() const { return comments_ == Comments::keep; }
  Sources& sources() { return sources_; }
  /// By file.
  std::vector<Units>& units() { return units_; }
  [[nodiscard]] const std::vector<std::shared_ptr<const Document>>& documents() const { return documents_; }

 private:
  /// A document, or why there is none.
  struct Lookup {
    const Document* document = nullptr;
    std::string failure;
    /// What reading it threw.
    std::exception_ptr error;
  };

  const Lookup& open(std::string_view url, Place place);
  Lookup openResource(std::string_view url, Place place);
  const Lookup& openFile(const std::filesystem::path& path, Place place);
  template <class ReadText>
  void readOnce(ReadText&& readText, const std::filesystem::path& path, Place place, Lookup& lookup);
  void read(Text text, const std::filesystem::path& path, Lookup& lookup);
  const Prototype* findDefinition(const Prototype& external, std::string& failures);

  LoadOptions options_;
  Comments comments_;
  Sources sources_;
  std::vector<std::shared_ptr<const Document>> documents_;
  std::vector<Units> units_;
  /// By canonical path, or by the name that the resolver gave.
  std::map<std::filesystem::path, Lookup> byPath_;
  /// By the file that refers, and its URL.
  std::map<std::pair<std::uint32_t, std::string>, Lookup> byUrl_;
  std::uint32_t depth_ = 0;
};

}  // namespace x3flow
