// F_p in four lanes, with the FP64 multiplier on AVX2. See kernels/fp52/radix52.h.
//
// Include this only in sources compiled for AVX2 and FMA, and call those only after checking the CPU.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>

#include "kernels/fp52/fp64.h"
#include "kernels/fp52/radix52.h"

namespace warpside {

struct Avx2Doubles {
  using Word = uint64_t __attribute__((vector_size(32)));
  using Factor = double __attribute__((vector_size(32)));

  WARPSIDE_INLINE static Factor fma(Factor a, Factor b, Factor c) { return _mm256_fmadd_pd(a, b, c); }
  WARPSIDE_INLINE static Factor subtract(Factor a, Factor b) { return a - b; }
  WARPSIDE_INLINE static Word bits_of(Factor x) { return Word(x); }

  // Otherwise the compilers put off a column's additions to its end, and spill every half until then.
  WARPSIDE_INLINE static Word settle(Word sum) {
    asm volatile("" : "+x"(sum));
    return sum;
  }
};

struct Avx2Multiplier : Fp64Halves<Avx2Doubles> {
  template <int N>
  using Limbs = std::array<Word, N>;
  static constexpr int kScratchBytes = 1 << 20;
  static constexpr bool kHasLongLatency = true;

  // AVX2 converts no 64-bit integer, but a limb is the mantissa of 2^52 + limb.
  WARPSIDE_INLINE static Factor factor_of(Word limb) {
    constexpr Factor kUnit = Factor{} + 0x1p52;
    return Factor(limb | Word(kUnit)) - kUnit;
  }

  // Nor does it shift one with its sign.
  WARPSIDE_INLINE static Word carry_of(Word column) {
    constexpr uint64_t kSign = uint64_t{1} << 63;
    return ((column + kSign) >> fp52::kLimbBits) - (kSign >> fp52::kLimbBits);
  }

  WARPSIDE_INLINE static bool any(Word mask) { return _mm256_testz_si256(__m256i(mask), __m256i(mask)) == 0; }
};

template <class Field>
using Avx2 = Radix52<Avx2Multiplier, Field>;

}  // namespace warpside
