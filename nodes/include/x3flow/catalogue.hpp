// The standard node types, for listing.
#pragma once

#include <x3flow/value.hpp>

#include <vector>

namespace x3flow {

struct FieldDescription {
  std::string name;
  FieldType type = FieldType::SFBool;
  Access access = Access::inputOutput;
  Value initial;
};

struct NodeDescription {
  std::string name;
  /// What x3flow does for it, beyond keeping its fields and passing their events on. Empty if nothing.
  std::string behaviour;
  /// Outputs that only send when the host plays them.
  std::vector<std::string> silentOutputs;
  std::string containerField;
  /// Derived values, whose names start with `@`, are among them.
  std::vector<FieldDescription> fields;
};

/// In the order of the alphabet.
std::vector<NodeDescription> describeNodes();
/// Throws Error, with the nearest valid name.
NodeDescription describeNode(std::string_view name);

}  // namespace x3flow
