// Products of integers in one GPU thread, on 32-bit limbs: schoolbook tiles under Karatsuba's method.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/fp_ptx/carry.cuh"

namespace warpside::ptx {

// A sum of products of limbs, as even + odd. Each product spans two limbs, so those that start at even limbs
// go to one integer and those at odd limbs to the other: within either they do not overlap, and one carry
// chain adds a whole row of them.
template <int Size>
struct RowSum {
  Words<Size> even{};
  Words<Size> odd{};

  // Adds v[j] * scalar at limb at + j, for every j from `first` on. Rows must come in the order of `at`.
  template <int N>
  WARPSIDE_INLINE void add_row(int at, const Words<N>& v, uint32_t scalar, int first = 0) {
    add_chain((at + first) % 2 == 0 ? even : odd, at, v, scalar, first);
    add_chain((at + first) % 2 == 0 ? odd : even, at, v, scalar, first + 1);
  }

  [[nodiscard]] WARPSIDE_INLINE Words<Size> total() const {
    Words<Size> sum = even;
    add_to(sum, slice<Size - 1>(odd, 1), 1);
    return sum;
  }

 private:
  // For j = first, first + 2, ... The product with v[N - 1] falls on two limbs that hold only a carry so far,
  // and fits them. A chain that ends before it carries into a limb that holds none.
  template <int N>
  WARPSIDE_INLINE static void add_chain(Words<Size>& t, int at, const Words<N>& v, uint32_t scalar,
                                        int first) {
    WARPSIDE_UNROLL
    for (int j = 0; j < N; j++) {
      if (j == first) multiply_add_first(t[at + j], t[at + j + 1], v[j], scalar);
      if (j > first && (j - first) % 2 == 0) multiply_add_next(t[at + j], t[at + j + 1], v[j], scalar);
    }
    if (first < N && (N - first) % 2 == 0) t[at + N] = add_last(t[at + N], 0);
  }
};

// N^2 wide multiplies.
template <int N>
WARPSIDE_INLINE Words<2 * N> schoolbook_product(const Words<N>& a, const Words<N>& b) {
  RowSum<2 * N> sum;
  WARPSIDE_UNROLL
  for (int i = 0; i < N; i++) sum.add_row(i, a, b[i]);
  return sum.total();
}

// N (N + 1) / 2 wide multiplies: twice the products of different limbs, and the squares of the limbs.
template <int N>
WARPSIDE_INLINE Words<2 * N> schoolbook_square(const Words<N>& a) {
  RowSum<2 * N> sum;
  WARPSIDE_UNROLL
  for (int i = 0; i < N; i++) sum.add_row(i, a, a[i], i + 1);
  Words<2 * N> t = sum.total();
  WARPSIDE_UNROLL
  for (int j = 2 * N - 1; j > 0; j--) t[j] = __funnelshift_l(t[j - 1], t[j], 1);
  multiply_add_first(t[0], t[1], a[0], a[0]);
  WARPSIDE_UNROLL
  for (int i = 1; i < N; i++) multiply_add_next(t[2 * i], t[2 * i + 1], a[i], a[i]);
  return t;
}

// |low half - high half| of a. Sets `negative` to all ones if the high half is the larger.
template <int H>
WARPSIDE_INLINE Words<H> distance_of_halves(const Words<2 * H>& a, uint32_t& negative) {
  Words<H> distance = slice<H>(a, 0);
  negative = subtract_from(distance, slice<H>(a, H));
  Words<H> sign;
  WARPSIDE_UNROLL
  for (int j = 0; j < H; j++) {
    sign[j] = negative;
    distance[j] ^= negative;
  }
  subtract_from(distance, sign);
  return distance;
}

// Operands are Registers or LocalLimbs.
template <bool Square, template <class, int> class Storage, int N>
WARPSIDE_INLINE Words<2 * N> product(const Storage<uint32_t, N>& a, const Storage<uint32_t, N>& b);

template <int N>
WARPSIDE_OUTLINE Words<2 * N> outlined_product(Words<N> a, Words<N> b) {
  return product<false>(a, b);
}

template <int N>
WARPSIDE_OUTLINE Words<2 * N> outlined_square(Words<N> a) {
  return product<true>(a, a);
}

// Three products of more limbs than this would overflow the instruction cache, so they share one function.
// It takes nearly all the registers, and their results wait in memory.
inline constexpr int kLargestInlineHalf = 16;

template <bool Square, int H>
WARPSIDE_INLINE Words<2 * H> product_of_halves(const Words<H>& a, const Words<H>& b) {
  if constexpr (H <= kLargestInlineHalf) {
    return product<Square>(a, b);
  } else if constexpr (Square) {
    return outlined_square(a);
  } else {
    return outlined_product(a, b);
  }
}

// With a = a0 + a1 w and b = b0 + b1 w, the middle term a0 b1 + a1 b0 is a0 b0 + a1 b1 - (a0 - a1)(b0 - b1).
// Taking it from differences keeps every operand within its limbs.
template <bool Square, template <class, int> class Storage, int N>
WARPSIDE_INLINE Words<2 * N> karatsuba(const Storage<uint32_t, N>& a, const Storage<uint32_t, N>& b) {
  constexpr int kHalf = N / 2;
  using Waiting = std::conditional_t<kHalf <= kLargestInlineHalf, Words<N>, LocalLimbs<uint32_t, N>>;
  const auto product_from = [&](int first) {
    return product_of_halves<Square>(slice<kHalf>(a.fetch(), first), slice<kHalf>(b.fetch(), first));
  };
  uint32_t a_negative = 0;
  uint32_t b_negative = 0;
  const Words<kHalf> a_distance = distance_of_halves<kHalf>(a.fetch(), a_negative);
  const Words<kHalf> b_distance = Square ? a_distance : distance_of_halves<kHalf>(b.fetch(), b_negative);
  Waiting first;
  Waiting second;
  first.put(product_of_halves<Square>(a_distance, b_distance));
  second.put(product_from(0));
  const Words<N> high = product_from(kHalf);
  const Words<N> distances = first.fetch();
  const Words<N> low = second.fetch();

  // To subtract is to add the complement and a carry.
  const uint32_t subtracts = Square ? ~0U : ~(a_negative ^ b_negative);
  Words<N + 1> middle;
  add_first(subtracts, subtracts);
  WARPSIDE_UNROLL
  for (int j = 0; j < N; j++) middle[j] = add_next(distances[j] ^ subtracts, low[j]);
  middle[N] = add_last(subtracts, 0);
  add_to(middle, high);

  Words<2 * N> t;
  WARPSIDE_UNROLL
  for (int j = 0; j < 2 * N; j++) t[j] = j < N ? low[j] : high[j - N];
  add_to(t, middle, kHalf);
  return t;
}

// a * b, or a^2 with Square, which ignores b. A wide multiply keeps its pipe for four clocks and a sum keeps
// another for two, so Karatsuba's method wins for as long as the first pipe is the busier.
template <bool Square, template <class, int> class Storage, int N>
WARPSIDE_INLINE Words<2 * N> product(const Storage<uint32_t, N>& a, const Storage<uint32_t, N>& b) {
  if constexpr (N / 2 > kLargestInlineHalf) {
    return karatsuba<Square>(a, b);
  } else {
    const Words<N> left = a.fetch();
    const Words<N> right = Square ? left : b.fetch();
    if constexpr (N % 2 == 0 && N >= (Square ? 24 : 14)) {
      return karatsuba<Square>(left, right);
    } else if constexpr (Square) {
      return schoolbook_square(left);
    } else {
      return schoolbook_product(left, right);
    }
  }
}

}  // namespace warpside::ptx
