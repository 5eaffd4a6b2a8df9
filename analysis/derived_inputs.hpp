#pragma once

#include "engine/fields.hpp"

namespace x3flow {

/// The fields that take events and can move a derived value, such as `@world` or `@skin`; the nearest first.
std::vector<FieldRef> inputsOfDerived(const Fields& fields, FieldRef derived);

}  // namespace x3flow
