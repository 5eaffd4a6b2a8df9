// Readers for the other animation systems. Each builds a scene of ordinary nodes.
#pragma once

#include "parsers/builder.hpp"

#include <x3flow/nebula.hpp>

#include <deque>

namespace x3flow {

/// Both throw LoadError. The clip may keep the text.
std::shared_ptr<const NebulaClip> readNax2(Text text, const std::string& file);
std::shared_ptr<const NebulaClip> readNanim2(std::string_view text, const std::string& file);
/// A scene that plays the file that is being read.
void buildClipPlayer(Builder& builder);

/// Whether its first statement is one of Motion Machine's.
bool isMotionMachine(std::string_view text);
void readMotionMachine(std::string_view text, Builder& builder);
void readBvh(std::string_view text, Builder& builder);

/// The Builder, for an importer: it knows its types and fields, and makes up its names.
class SceneWriter {
 public:
  explicit SceneWriter(Builder& builder) : builder_(builder) { builder.setVersion(40); }

  /// Where in the file the nodes that follow come from.
  std::size_t offset = 0;

  /// It becomes a root, or goes into `field` of the node that is open. Names are EXPORTed.
  void begin(std::string_view type, const std::string& name = "", std::string_view field = "children");
  void end();
  template <class T>
  void set(std::string_view field, const T& value) {
    const FieldIndex index = builder_.openType().indexOf(field);
    builder_.setValue(index, Value::of(value, builder_.openType().fields[index].type), offset);
  }
  void use(std::string_view field, const std::string& name);
  void route(const std::string& from, std::string_view output, const std::string& to, std::string_view input);
  void finish() { builder_.finish(); }

  /// Text as a name that can be written in a ROUTE, and that has not been asked for before.
  std::string uniqueName(std::string_view text);

 private:
  Builder& builder_;
  std::vector<std::string_view> fields_;
  /// The Builder holds views of them until finish().
  std::deque<std::string> names_;
  NameMap<std::size_t> uses_;
};

}  // namespace x3flow
