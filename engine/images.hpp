// An image is its width, its height and its number of components, and then a number for each pixel (5.3.6).
#pragma once

#include <x3flow/types.hpp>

#include <algorithm>

namespace x3flow {

/// How many numbers the first image takes, which may be more than there are.
inline std::uint64_t sizeOfImage(List<std::int32_t> numbers) {
  const auto side = [&](std::size_t i) { return static_cast<std::uint64_t>(std::max(numbers[i], 0)); };
  return numbers.size() < 3 ? 3 : 3 + side(0) * side(1);
}

/// Whether they make one image, or for an MFImage any number of them.
inline bool areWholeImages(FieldType type, List<std::int32_t> numbers) {
  if (!isMultiple(type)) return sizeOfImage(numbers) == numbers.size();
  while (sizeOfImage(numbers) <= numbers.size()) numbers = numbers.subspan(sizeOfImage(numbers));
  return numbers.empty();
}

}  // namespace x3flow
