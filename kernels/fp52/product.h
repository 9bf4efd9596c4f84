// Integer products on limbs of 52 bits, over a multiplier M that splits a product of limbs in two:
//
//   Word, Factor, factor_of(limb)   A limb in each lane, and the form in which it is multiplied.
//   add_low, add_high(sum, a, b)    Add l or h to the sum, where a * b = h * 2^52 + l and |l| < 2^52.
//   kLowBias, kHighBias             They also add these constants, modulo 2^64.
//   kReadsLowBits                   Whether they ignore all but the low 52 bits of a and b.
//   carry_of(column)                Divides a signed Word by 2^52, rounding down.
//
// Operands have limbs in [0, 2^52). A product is left as columns: signed 64-bit sums of weight
// 2^(52 k), with no carry taken between them. A column has room for 2^11 halves of limb products.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/common/ct.h"

namespace warpside::fp52 {

inline constexpr int kLimbBits = 52;
inline constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;

// The most limbs for which one operand and the columns it touches fit in 32 registers.
inline constexpr int kLargestTile = 10;

// Whether a row of a tile takes longer to give its first column than to issue.
template <class M>
concept HasLongLatency = M::kHasLongLatency;

template <class M>
struct Product {
  using Word = typename M::Word;
  using Factor = typename M::Factor;

  WARPSIDE_INLINE static Word sign_of(Word column) { return ct::has_bit(column, 63).bits; }

  // The low limb of a column, fit only to be multiplied.
  WARPSIDE_INLINE static Word operand_of(Word column) {
    return M::kReadsLowBits ? column : column & kLimbMask;
  }

  // Carries column(0), ..., column(N - 1) into limbs, or operands. The last keeps the sign of the whole.
  template <int N, bool AsOperands = false, class Column>
  WARPSIDE_INLINE static void carry_into(Word* limbs, Column column) {
    Word sum = column(0);
    WARPSIDE_UNROLL
    for (int i = 1; i < N; i++) {
      const Word next = column(i) + M::carry_of(sum);
      limbs[i - 1] = AsOperands ? operand_of(sum) : sum & kLimbMask;
      sum = next;
    }
    limbs[N - 1] = sum;
  }

  // Copies that the compiler can keep in registers, since nothing aliases them.
  template <int N>
  WARPSIDE_INLINE static std::array<Word, N> fetch(const Word* from) {
    std::array<Word, N> words;
    WARPSIDE_UNROLL
    for (int i = 0; i < N; i++) words[i] = from[i];
    return words;
  }

  template <int N>
  WARPSIDE_INLINE static std::array<Factor, N> fetch_factors(const Word* from) {
    std::array<Factor, N> factors;
    WARPSIDE_UNROLL
    for (int i = 0; i < N; i++) factors[i] = M::factor_of(from[i]);
    return factors;
  }

  template <size_t N>
  WARPSIDE_INLINE static void put(Word* to, const std::array<Word, N>& words) {
    WARPSIDE_UNROLL
    for (size_t i = 0; i < N; i++) to[i] = words[i];
  }

  // The column at which a row starts, if each of the first `shifted` rows starts up to `reach` columns higher
  // than its own number, but none of those beyond column `shifted`.
  WARPSIDE_INLINE static constexpr int start_of_row(int row, int shifted, int reach) {
    return row < shifted ? smaller(row + reach, shifted) : row;
  }

  // Takes from columns[0..2N) the biases of N such rows, each of the products [From, To).
  template <int N, int Shifted = 0, int Reach = 1, int From = 0, int To = N>
  WARPSIDE_INLINE static void cancel_bias(Word* columns) {
    constexpr auto kBias = [] {
      std::array<uint64_t, 2 * N> bias{};
      for (int i = 0; i < N; i++) {
        for (int j = From; j < To; j++) {
          const int k = start_of_row(i, Shifted, Reach) + j;
          bias[k] += M::kLowBias;
          bias[k + 1] += M::kHighBias;
        }
      }
      return bias;
    }();
    WARPSIDE_UNROLL
    for (int k = 0; k < 2 * N; k++) columns[k] -= kBias[k];
  }

  // columns[0..N] += a[0..N) * b, with its bias.
  template <int N>
  WARPSIDE_INLINE static void add_row(Word* columns, const Factor* a, Factor b) {
    WARPSIDE_UNROLL
    for (int j = 0; j < N; j++) {
      columns[j] = M::add_low(columns[j], a[j], b);
      columns[j + 1] = M::add_high(columns[j + 1], a[j], b);
    }
  }

  // columns[0..2N) += a[0..N) * b[0..N).
  template <int N>
  WARPSIDE_INLINE static void add_schoolbook(Word* columns, const Word* a, const Word* b) {
    const auto factors = fetch_factors<N>(a);
    cancel_bias<N>(columns);
    WARPSIDE_UNROLL
    for (int i = 0; i < N; i++) add_row<N>(columns + i, factors.data(), M::factor_of(b[i]));
  }

  // columns[0..2N) = a[0..N)^2. Requires zeroed columns.
  template <int N>
  WARPSIDE_INLINE static void square_schoolbook(Word* columns, const Word* limbs) {
    const auto a = fetch_factors<N>(limbs);
    WARPSIDE_UNROLL
    for (int i = 0; i < N; i++) {
      WARPSIDE_UNROLL
      for (int j = i + 1; j < N; j++) add_row<1>(columns + i + j, &a[j], a[i]);
      columns[2 * i] += columns[2 * i];
      columns[2 * i + 1] += columns[2 * i + 1];
      add_row<1>(columns + 2 * i, &a[i], a[i]);
    }
    cancel_bias<N>(columns);
  }

  // out = |a[0..N) - a[N..2N)|. Returns all ones in the lanes where the difference is negative.
  template <int N>
  WARPSIDE_INLINE static Word distance_of_halves(Word* out, const Word* a) {
    std::array<Word, N> up;
    std::array<Word, N> down;
    carry_into<N>(up.data(), [&](int i) { return a[i] - a[N + i]; });
    carry_into<N>(down.data(), [&](int i) { return a[N + i] - a[i]; });
    const Word negative = sign_of(up[N - 1]);
    ct::blend(up, negative, down);
    put(out, up);
    return negative;
  }

  // columns[0..2N) = a[0..N) * b[0..N), by Karatsuba's method down to one tile. Taking the middle term
  // from differences keeps every operand within its limbs. With Square, b is ignored. Each level at
  // most quadruples the bound on a column.
  template <int N, bool Square>
  WARPSIDE_OUTLINE static void karatsuba(Word* columns, const Word* a, const Word* b) {
    if constexpr (N <= kLargestTile) {
      std::array<Word, 2 * N> product{};
      if constexpr (Square) {
        square_schoolbook<N>(product.data(), a);
      } else {
        add_schoolbook<N>(product.data(), a, b);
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
};

}  // namespace warpside::fp52
