// The nodes and ROUTEs that an export at a time adds, for state that no field can hold.
#pragma once

#include "exporters/x3d/outline.hpp"

namespace x3flow::x3d {

/// To one block.
class Additions {
 public:
  /// Adds an instance of a stand-in, or of a PROTO of resumption.x3dv, to the block's items.
  using Instantiate = std::function<Item&(std::string_view prototype, Place place)>;

  Additions(Outline& outline, Block& block, Instantiate instantiate)
      : outline_(outline), block_(block), instantiate_(std::move(instantiate)) {}

  void holdFrame(std::vector<Item*>& behaviours, std::int32_t frame, Place place);
  void sendAtLoad(bool value, Item& to, std::string input);
  /// Lets a timer's field that IS one of the interface's have a value of its own, and still share its events.
  void detach(Item& timer, const std::string& field);
  /// Keeps the first frame's events from one of the block's ROUTEs, which carries SFBool or SFTime.
  void closeAtLoad(std::size_t route, FieldType type);

 private:
  Item& addRoot(std::string_view prototype, Place place);

  Outline& outline_;
  Block& block_;
  Instantiate instantiate_;
  Item* atLoad_ = nullptr;
};

}  // namespace x3flow::x3d
