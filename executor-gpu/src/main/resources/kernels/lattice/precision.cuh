// How a field stores its real numbers. Mirrors Precision.java.
#include "device/varying.cuh"

template <class R> struct Floating {
  using Real = Varying<R>;
  using Stored = R;
  using Bounded = Floating;
  static constexpr int realsPerStored = 1;
  static constexpr bool isScaled = false;
};

// 16-bit fixed point in [-1, 1), times a float scale for each value unless it is known to be Bounded.
template <bool scaled> struct Fixed {
  using Real = Varying<float>;
  using Stored = unsigned;
  using Bounded = Fixed<false>;
  static constexpr int realsPerStored = 2;
  static constexpr bool isScaled = scaled;
};

using Double = Floating<double>;
using Single = Floating<float>;
using Half = Fixed<true>;

// The floats from 256 to 258 have spacing 2^-15, so their last 16 bits are the fixed-point number.
// That turns conversions, which are slow on a GPU, into one multiply-add. A scale has 15 significant
// bits, so that 257 times it is exact.
INLINE float fromFixed(unsigned pair, int which, float scale) {
  return fmaf(floatOfBits(spliced(bitsOfFloat(256), pair, which)), scale, -257.0f * scale);
}
#if LANES > 1
INLINE Lanes<float> fromFixed(Lanes<unsigned> pair, int which, Lanes<float> scale) {
  return (floatOfBits(spliced(bitsOfFloat(256.0f), pair, which)) - 257) * scale;
}
#endif
template <class F> INLINE F upTo15Bits(F x) { return floatOfBits((bitsOfFloat(x) + 0x1ff) & ~0x1ffu); }
constexpr float largestFixed = 32767.0f / 32768;
template <class F> INLINE auto toFixed(F x) { return bitsOfFloat(x + 257.0f) & 0xffff; }
INLINE unsigned toFixed(float first, float second) { return paired(bitsOfFloat(first + 257.0f), bitsOfFloat(second + 257.0f)); }

// Rounding may have brought a Bounded number to 1, which fixed point lacks.
template <class P, class F> INLINE F belowOne(F number) {
  if constexpr (isSame<P, Fixed<false>>) return where(number > largestFixed, F(largestFixed), number);
  else return number;
}
