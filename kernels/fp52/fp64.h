// The halves of a product of 52-bit limbs, exactly, from two fused multiply-adds in double precision.
//
// Doubles in [2^104, 2^105) are 2^52 apart, so a * b + 2^104 rounds to 2^104 + h * 2^52, and its bits
// count h. What that dropped, l, lies in [-2^51, 2^51]. Doubles in [-2^53, -2^52] are 1 apart, so
// l - 1.5 * 2^52 is one of them, and its bits count -l. Rounding must be to nearest, as it is by default.
// No value is ever subnormal, infinite or NaN, so no processor takes a slow path.
//
// D supplies Word, Factor, fma(a, b, c), subtract(a, b), bits_of(factor), and settle(sum), which
// returns a sum as it is.
#pragma once

#include <bit>
#include <cstdint>

#include "kernels/common/attributes.h"

namespace warpside {

template <class D>
struct Fp64Halves : D {
  using Word = typename D::Word;
  using Factor = typename D::Factor;

  static constexpr uint64_t kHighBias = std::bit_cast<uint64_t>(0x1p104);
  static constexpr uint64_t kLowBias = 0 - std::bit_cast<uint64_t>(-0x1.8p52);
  static constexpr bool kReadsLowBits = false;

  // The compilers share the first multiply-add between the halves.
  WARPSIDE_INLINE static Word add_high(Word sum, Factor a, Factor b) {
    return D::settle(sum + D::bits_of(rounded(a, b)));
  }

  WARPSIDE_INLINE static Word add_low(Word sum, Factor a, Factor b) {
    // Both 2^104 - 1.5 * 2^52 and the difference are multiples of 2^51 below 2^104, and so are exact.
    const Factor offset = D::subtract(Factor{} + (0x1p104 - 0x1.8p52), rounded(a, b));
    return D::settle(sum - D::bits_of(D::fma(a, b, offset)));
  }

 private:
  WARPSIDE_INLINE static Factor rounded(Factor a, Factor b) { return D::fma(a, b, Factor{} + 0x1p104); }
};

}  // namespace warpside
