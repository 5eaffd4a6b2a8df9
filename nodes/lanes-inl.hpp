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

using WideTag = hn::CappedTag<double, blockLanes>;
using Doubles = hn::Vec<WideTag>;
inline constexpr WideTag wide;
inline constexpr std::size_t wideStep = hn::MaxLanes(wide);

template <std::size_t Width>
using Point = std::array<Doubles, Width>;

template <std::size_t Width>
HWY_INLINE Doubles dot(const Point<Width>& a, const Point<Width>& b) {
  Doubles sum = hn::Mul(a[0], b[0]);
  for (std::size_t i = 1; i < Width; ++i) sum = hn::MulAdd(a[i], b[i], sum);
  return sum;
}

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

/// As StoreInterleaved3, in half its instructions. Three and the number of lanes have no common factor, so
/// one permutation puts all the values of a component in the lanes where they are stored.
class Interleaver {
 public:
  HWY_INLINE Interleaver() {
    for (std::size_t component = 0; component < 3; ++component) {
      std::array<std::int32_t, step> sources{};
      unsigned bits = 0;
      for (std::size_t lane = 0; lane < step; ++lane) {
        sources[(3 * lane + component) % step] = static_cast<std::int32_t>(lane);
        bits |= (lane % 3 == component ? 1U : 0U) << lane;
      }
      permutations_[component] = hn::SetTableIndices(tag, sources.data());
      thirds_[component] = maskOf(tag, bits);
    }
  }

  HWY_INLINE void store(std::array<Floats, 3> parts, float* to) const {
    for (std::size_t i = 0; i < 3; ++i) parts[i] = hn::TableLookupLanes(parts[i], permutations_[i]);
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t first = i * step;
      const Floats later = hn::IfThenElse(thirds_[1], parts[(first + 1) % 3], parts[(first + 2) % 3]);
      hn::StoreU(hn::IfThenElse(thirds_[0], parts[first % 3], later), tag, to + first);
    }
  }

 private:
  std::array<decltype(hn::SetTableIndices(tag, std::declval<const std::int32_t*>())), 3> permutations_;
  std::array<hn::Mask<Tag>, 3> thirds_;
};

}  // namespace x3flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
