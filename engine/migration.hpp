#pragma once

#include "engine/fields.hpp"

namespace x3flow {

/// Carries a run over to a new cascade, whose scene is the old one with its reloads carried out.
/// The contents of those Inlines start afresh; every other node goes on as it was.
void migrate(const Cascade& oldCascade, const Fields& oldFields, Cascade& cascade, Fields& fields);

}  // namespace x3flow
