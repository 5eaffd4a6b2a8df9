// H-Anim 1.1 and 2001, whose files declare the nodes as PROTOs, and without `HAnim` in their names.
#pragma once

#include <x3flow/detail/node_type.hpp>

namespace x3flow {

/// The standard type for `Joint` and the like; otherwise null.
const NodeType* bareHAnimType(std::string_view name);

/// The standard type, with the PROTO's further fields, if the PROTO has its interface; otherwise null. One
/// whose body does more than group is replaced only if it has fields for a skin or displacers.
std::shared_ptr<NodeType> nativeHAnimFor(const NodeType& declared, bool onlyGroups);

}  // namespace x3flow
