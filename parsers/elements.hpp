// The X3D document model, which the XML and JSON encodings share.
#pragma once

#include "parsers/builder.hpp"

#include <pugixml.hpp>

#include <functional>

namespace x3flow {

/// Where in the file an element or attribute stands, given the address of its name.
using OffsetOf = std::function<std::size_t(const char* name)>;

void readElements(pugi::xml_node x3d, const OffsetOf& offsetOf, Builder& builder);

}  // namespace x3flow
