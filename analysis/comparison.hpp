// When two values count as the same.
#pragma once

#include <x3flow/value.hpp>

namespace x3flow {

/// Numbers agree within `within`; without it, within 1e-5, relative above 1. Rotations compare as rotations.
bool agree(const Value& expected, const Value& actual, std::optional<double> within);

/// Of two values of one type: the first element that differs, or the length of the shorter list.
std::size_t firstDifference(const Value& expected, const Value& actual, std::optional<double> within);

/// "; element 7 is 1 2 3, not 1 2 4" or the like, for lists that are too long to show whole. Otherwise
/// nothing.
std::string whereListsDiffer(const Value& expected, const Value& actual, std::optional<double> within);

}  // namespace x3flow
