// F_p in eight lanes, with AVX-512 IFMA. See kernels/fp52/radix52.h.
//
// Include this only in sources compiled for AVX-512, and call those only after checking the CPU.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>

#include "kernels/fp52/radix52.h"

namespace warpside {

struct IfmaMultiplier {
  using Word = uint64_t __attribute__((vector_size(64)));
  using Factor = Word;
  template <int N>
  using Limbs = std::array<Word, N>;
  static constexpr uint64_t kLowBias = 0;
  static constexpr uint64_t kHighBias = 0;
  static constexpr bool kReadsLowBits = true;
  static constexpr int kScratchBytes = 1 << 20;

  WARPSIDE_INLINE static Factor factor_of(Word limb) { return limb; }

  WARPSIDE_INLINE static Word add_low(Word sum, Word a, Word b) {
    return Word(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }
  WARPSIDE_INLINE static Word add_high(Word sum, Word a, Word b) {
    return Word(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }

  WARPSIDE_INLINE static Word carry_of(Word column) {
    using Signed = int64_t __attribute__((vector_size(64)));
    return Word(Signed(column) >> fp52::kLimbBits);
  }

  WARPSIDE_INLINE static bool any(Word mask) {
    return _mm512_test_epi64_mask(__m512i(mask), __m512i(mask)) != 0;
  }
};

template <class Field>
using Ifma = Radix52<IfmaMultiplier, Field>;

}  // namespace warpside
