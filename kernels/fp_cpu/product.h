// Integer products on limbs of 64 bits, from the rows of row.h. A result never overlaps an operand.
//
// One operand is cut into tiles. The rows of a tile multiply it by each limb of the other operand in turn,
// and their window slides up the result in registers.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/ct.h"
#include "kernels/fp_cpu/row.h"

namespace warpside::radix64 {

// The length of the tiles of a number, which must divide it.
constexpr int tile_of(int limbs) {
  while (limbs > kLargestTile) limbs /= 2;
  return limbs;
}

template <class Row>
struct Product {
  using Word = uint64_t;

  template <int Tile>
  WARPSIDE_INLINE static void put(Word* to, const Window& window) {
    WARPSIDE_UNROLL
    for (int i = 0; i < Tile; i++) to[i] = window[kStartOfWindow<Tile> + i];
  }

  // t[0..Tile) += window + carried. Returns the carry.
  template <int Tile>
  WARPSIDE_INLINE static uint8_t add_window(Word* t, const Window& window, uint8_t carried) {
    std::array<Word, Tile> limbs;
    put<Tile>(limbs.data(), window);
    return carry::add_limbs<Tile>(t, t, limbs.data(), carried);
  }

  // Adds a[0..Tile) * b[first..end) to t[first..end). The window starts at limb `first`, and ends at `end`.
  template <int Tile, bool IsUnrolled>
  WARPSIDE_INLINE static void add_rows(Word* t, Window& window, const Word* a, const Word* b, int first,
                                       int end) {
    for_each_index<IsUnrolled>(first, end, [&](int i) WARPSIDE_INLINE_LAMBDA {
      t[i] = Row::template add<Tile>(window, a, b[i], t[i]);
    });
  }

  // t[0..2N) = a[0..N) * b[0..N).
  template <int N>
  WARPSIDE_OUTLINE static void multiply(Word* t, const Word* a, const Word* b) {
    constexpr int kTile = tile_of(N);
    if constexpr (N > 2 * kTile) {
      karatsuba<N>(t, a, b);
    } else {
      Window window{};
      for_each_index<N == kTile>(
          0, N, [&](int i) WARPSIDE_INLINE_LAMBDA { t[i] = Row::template add<kTile>(window, a, b[i], 0); });
      if constexpr (N > kTile) {
        put<kTile>(t + N, window);
        window = {};
        add_rows<kTile, false>(t + kTile, window, a + kTile, b, 0, N);
      }
      put<kTile>(t + 2 * N - kTile, window);
    }
  }

  // t[0..2N) = a[0..N)^2, if the top bit of a is clear.
  //
  // Each limb a[i] multiplies itself and twice the number above it. That is 2a from limb i + 1 on, without
  // the bit that came up from a[i].
  template <int N>
  WARPSIDE_OUTLINE static void square(Word* t, const Word* a) {
    constexpr int kTile = tile_of(N);
    std::array<Word, N> twice;
    carry::add_limbs<N>(twice.data(), a, a);
    for_each_index<N == kTile>(0, N / kTile, [&](int tile) WARPSIDE_INLINE_LAMBDA {
      const int first = tile * kTile;
      Window window{};
      if (first > 0) {
        add_rows<kTile, false>(t + first, window, &twice[first], a, 0, first - 1);
        twice[first] = a[first] << 1;
        add_rows<kTile, true>(t + first, window, &twice[first], a, first - 1, first);
      }
      square_rows<kTile>(t + 2 * first, window, &twice[first], a + first);
    });
  }

 private:
  // The rows of a tile's last N limbs. Each starts two limbs higher than the one before, and is one shorter.
  template <int N>
  WARPSIDE_INLINE static void square_rows(Word* t, Window& window, Word* twice, const Word* a) {
    // Otherwise the compiler makes one vector store of these two, which the row would have to wait for.
    volatile Word* const separately = twice;
    separately[0] = a[0];
    if constexpr (N > 1) separately[1] = a[1] << 1;
    t[0] = Row::template add<N>(window, twice, a[0], 0);
    t[1] = window[kStartOfWindow<N>];
    if constexpr (N > 1) square_rows<N - 1>(t + 2, window, twice + 1, a + 1);
  }

  // out = |a[0..N) - a[N..2N)|. Returns 1 if the difference is negative.
  template <int N>
  WARPSIDE_INLINE static uint8_t distance_of_halves(std::array<Word, N>& out, const Word* a) {
    std::array<Word, N> down;
    carry::subtract_limbs<N>(down.data(), a + N, a);
    const uint8_t negative = carry::subtract_limbs<N>(out.data(), a, a + N);
    carry::select_limbs<N>(out.data(), negative, down.data(), out.data());
    return negative;
  }

  // The middle term is a0 b0 + a1 b1 - (a0 - a1)(b0 - b1).
  template <int N>
  WARPSIDE_INLINE static void karatsuba(Word* t, const Word* a, const Word* b) {
    constexpr int kHalf = N / 2;
    std::array<Word, kHalf> a_distance;
    std::array<Word, kHalf> b_distance;
    std::array<Word, N> distances;
    const uint8_t subtracts =
        1 ^ distance_of_halves<kHalf>(a_distance, a) ^ distance_of_halves<kHalf>(b_distance, b);
    multiply<kHalf>(distances.data(), a_distance.data(), b_distance.data());
    multiply<kHalf>(t, a, b);
    multiply<kHalf>(t + N, a + kHalf, b + kHalf);

    const Word complement = ct::has_bit<Word>(subtracts, 0).bits;
    for (Word& limb : distances) limb ^= complement;
    std::array<Word, N + kHalf> middle;
    WARPSIDE_UNROLL
    for (int i = N + 1; i < N + kHalf; i++) middle[i] = 0;
    middle[N] = complement + carry::add_limbs<N>(middle.data(), t, t + N);
    middle[N] += carry::add_limbs<N>(middle.data(), middle.data(), distances.data(), subtracts);
    carry::add_limbs<N + kHalf>(t + kHalf, t + kHalf, middle.data());
  }
};

}  // namespace warpside::radix64
