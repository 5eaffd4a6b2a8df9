// What the vector loops share. Highway compiles it once for each instruction set, hence the guard.
#if defined(X3FLOW_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef X3FLOW_LANES_INL
#undef X3FLOW_LANES_INL
#else
#define X3FLOW_LANES_INL
#endif

#include <x3flow/detail/behaviour.hpp>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace x3flow::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, blockLanes>;
using Floats = hn::Vec<Tag>;
inline constexpr Tag tag;
inline constexpr std::size_t step = hn::MaxLanes(tag);

template <class D, class T, std::size_t Count>
HWY_INLINE hn::Vec<D> polynomial(D d, hn::Vec<D> x, const std::array<T, Count>& highestFirst) {
  hn::Vec<D> sum = hn::Set(d, highestFirst[0]);
  for (std::size_t i = 1; i < Count; ++i) sum = hn::MulAdd(sum, x, hn::Set(d, highestFirst[i]));
  return sum;
}

/// A bit for each lane of a mask, and back.
template <class D>
HWY_INLINE unsigned bitsOf(D d, hn::Mask<D> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(d, mask, bytes.data());
  return bytes[0] | unsigned{bytes[1]} << 8U;
}

template <class D>
HWY_INLINE hn::Mask<D> maskOf(D d, unsigned bits) {
  const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits),
                                          static_cast<std::uint8_t>(bits >> 8U)};
  return hn::LoadMaskBits(d, bytes.data());
}

}  // namespace x3flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
