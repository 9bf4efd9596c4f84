// Integer products in eight lanes, on limbs of 52 bits, with AVX-512 IFMA.
//
// Operands have limbs in [0, 2^52). A product is left as columns: signed 64-bit sums of weight
// 2^(52 k), with no carry taken between them. A column has room for 2^11 halves of limb products.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/common/ct.h"

namespace warpside::ifma {

using Word = uint64_t __attribute__((vector_size(64)));
using SignedWord = int64_t __attribute__((vector_size(64)));

inline constexpr int kLimbBits = 52;
inline constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;

// The most limbs for which one operand and the columns it touches fit in the 32 registers.
inline constexpr int kLargestTile = 10;

// sum + the low, or the high, 52 bits of the product of the low 52 bits of a and b.
WARPSIDE_INLINE Word add_low(Word sum, Word a, Word b) {
  return Word(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
WARPSIDE_INLINE Word add_high(Word sum, Word a, Word b) {
  return Word(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}

WARPSIDE_INLINE Word carry_of(Word column) { return Word(SignedWord(column) >> kLimbBits); }
WARPSIDE_INLINE Word sign_of(Word column) { return ct::has_bit(column, 63).bits; }

// Carries column(0), ..., column(N - 1) into limbs. The last limb keeps the sign of the whole.
template <int N, class Column>
WARPSIDE_INLINE void carry_into(Word* limbs, Column column) {
  Word sum = column(0);
  WARPSIDE_UNROLL
  for (int i = 1; i < N; i++) {
    const Word next = column(i) + carry_of(sum);
    limbs[i - 1] = sum & kLimbMask;
    sum = next;
  }
  limbs[N - 1] = sum;
}

// columns[0..N] += a[0..N) * b.
template <int N>
WARPSIDE_INLINE void add_row(Word* columns, const Word* a, Word b) {
  WARPSIDE_UNROLL
  for (int j = 0; j < N; j++) {
    columns[j] = add_low(columns[j], a[j], b);
    columns[j + 1] = add_high(columns[j + 1], a[j], b);
  }
}

// columns[0..2N) += a[0..N) * b[0..N).
template <int N>
WARPSIDE_INLINE void add_schoolbook(Word* columns, const Word* a, const Word* b) {
  WARPSIDE_UNROLL
  for (int i = 0; i < N; i++) add_row<N>(columns + i, a, b[i]);
}

// columns[0..2N) = a[0..N)^2. Requires zeroed columns.
template <int N>
WARPSIDE_INLINE void square_schoolbook(Word* columns, const Word* a) {
  WARPSIDE_UNROLL
  for (int i = 0; i < N; i++) {
    WARPSIDE_UNROLL
    for (int j = i + 1; j < N; j++) {
      columns[i + j] = add_low(columns[i + j], a[i], a[j]);
      columns[i + j + 1] = add_high(columns[i + j + 1], a[i], a[j]);
    }
    columns[2 * i] = add_low(columns[2 * i] + columns[2 * i], a[i], a[i]);
    columns[2 * i + 1] = add_high(columns[2 * i + 1] + columns[2 * i + 1], a[i], a[i]);
  }
}

// A copy that the compiler can keep in registers, since nothing aliases it.
template <int N>
WARPSIDE_INLINE std::array<Word, N> fetch(const Word* from) {
  std::array<Word, N> words;
  WARPSIDE_UNROLL
  for (int i = 0; i < N; i++) words[i] = from[i];
  return words;
}

template <size_t N>
WARPSIDE_INLINE void put(Word* to, const std::array<Word, N>& words) {
  WARPSIDE_UNROLL
  for (size_t i = 0; i < N; i++) to[i] = words[i];
}

// columns[0..2N) += a[0..N) * b[0..N), for one tile of a larger product.
template <int N>
WARPSIDE_OUTLINE void add_tile(Word* columns, const Word* a, const Word* b) {
  auto sum = fetch<2 * N>(columns);
  add_schoolbook<N>(sum.data(), fetch<N>(a).data(), b);
  put(columns, sum);
}

// out = |a[0..N) - a[N..2N)|. Returns all ones in the lanes where the difference is negative.
template <int N>
WARPSIDE_INLINE Word distance_of_halves(Word* out, const Word* a) {
  carry_into<N>(out, [&](int i) { return a[i] - a[N + i]; });
  const Word negative = sign_of(out[N - 1]);
  carry_into<N>(out, [&](int i) { return (out[i] ^ negative) - negative; });
  return negative;
}

// columns[0..2N) = a[0..N) * b[0..N), by Karatsuba's method down to one tile. Taking the middle term
// from differences keeps every operand within its limbs. With Square, b is ignored. Each level at
// most quadruples the bound on a column.
template <int N, bool Square>
WARPSIDE_OUTLINE void karatsuba(Word* columns, const Word* a, const Word* b) {
  if constexpr (N <= kLargestTile) {
    std::array<Word, 2 * N> product{};
    if constexpr (Square) {
      square_schoolbook<N>(product.data(), fetch<N>(a).data());
    } else {
      add_schoolbook<N>(product.data(), fetch<N>(a).data(), b);
    }
    put(columns, product);
  } else {
    constexpr int kHalf = N / 2;
    static_assert(N % 2 == 0);
    std::array<Word, kHalf> a_distance;
    std::array<Word, kHalf> b_distance;
    std::array<Word, N> middle;
    const Word a_negative = distance_of_halves<kHalf>(a_distance.data(), a);
    const Word negative = Square ? Word{} : a_negative ^ distance_of_halves<kHalf>(b_distance.data(), b);
    karatsuba<kHalf, Square>(columns, a, b);
    karatsuba<kHalf, Square>(columns + N, a + kHalf, b + kHalf);
    karatsuba<kHalf, Square>(middle.data(), a_distance.data(), (Square ? a_distance : b_distance).data());
    for (int i = 0; i < kHalf; i++) {
      const Word inner = columns[kHalf + i] + columns[N + i] + negative;
      columns[kHalf + i] = inner + columns[i] - (middle[i] ^ negative);
      columns[N + i] = inner + columns[N + kHalf + i] - (middle[kHalf + i] ^ negative);
    }
  }
}

}  // namespace warpside::ifma
