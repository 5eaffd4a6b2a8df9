// The statements of the file that is to be written, in no encoding yet.
#pragma once

#include "nodes/units.hpp"
#include "parsers/document.hpp"

#include <deque>

namespace x3flow::x3d {

struct Block;
struct Declaration;
struct Item;

/// A field and its value.
struct Setting {
  [[nodiscard]] bool holdsNodes() const { return scalarOf(value.type()) == Scalar::Node; }

  std::string field;
  /// For nodes, only its type counts.
  Value value;
  std::vector<Item*> nodes;
  /// Where an interface or a Script declares the field.
  std::optional<Access> access;
};

/// `inner IS outer`
struct Link {
  std::string inner, outer;
  bool givesValue = false;
};

/// A node, or the name that IMPORT gives one.
struct Item {
  /// For an IMPORT: the type of its node, as far as that is known.
  const NodeType* type = nullptr;
  Declaration* declaration = nullptr;
  const Block* block = nullptr;
  Place place;
  /// What x3flow calls it, and what the file will. Both may be empty.
  std::string name, id;
  /// The name means another node, which took it later.
  bool isShadowed = false;
  std::vector<Setting> settings;
  std::vector<Link> links;
  /// For an IMPORT.
  Item* source = nullptr;
  std::string exportedName;
  /// Marks that the Namer and the Writer leave on their way.
  bool isReached = false, isReferred = false, isWritten = false;
};

struct RouteStatement {
  Item* from;
  std::string output;
  Item* to;
  std::string input;
  Place place;
};

/// The file, or the body of a PROTO.
struct Block {
  std::vector<Declaration*> declarations;
  /// All of them, wherever they stand.
  std::vector<Item*> items;
  std::vector<Item*> roots;
  std::vector<RouteStatement> routes;
  std::map<std::string, Item*> exports;
};

/// A PROTO or EXTERNPROTO.
struct Declaration {
  std::string name, id;
  std::vector<Setting> interface;
  /// Only an EXTERNPROTO has them.
  std::optional<Value> urls;
  Block body;
  /// How many of its block's roots must come before it.
  std::size_t position = 0;
  Place place;
  /// For the instances whose nodes have changed. They follow it.
  std::vector<Declaration*> copies;
};

struct Outline {
  Item& add(Block& block, const NodeType& type, Place place) {
    Item& item = items.emplace_back(Item{.type = &type, .block = &block, .place = place});
    block.items.push_back(&item);
    return item;
  }
  void leaveOut(Place place, std::string message) { losses.emplace_back(place, std::move(message)); }

  /// Ten times X3D's.
  int version = 0;
  Units units;
  Heading heading;
  /// That the comments come from.
  std::uint32_t file = 0;
  List<Comment> comments;
  Block scene;
  /// For the names of fields and EXPORTs that the encoding cannot spell.
  NameMap<std::string> spellings;
  std::vector<std::pair<Place, std::string>> losses;

  std::deque<Item> items;
  std::deque<Declaration> declarations;
};

}  // namespace x3flow::x3d
