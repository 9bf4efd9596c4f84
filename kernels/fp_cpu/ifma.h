// F_p in eight lanes, on 52-bit limbs, with AVX-512 IFMA. See kernels/common/fp.h.
//
// An Fp lies in [0, 2p) and a Sum in [0, 4p), both with limbs below 2^52. Since 256p <= R, the
// product of two Sums reduces to below 2p with no final subtraction.
//
// Include this only in sources compiled for AVX-512, and call those only after checking the CPU.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>
#include <utility>

#include "kernels/common/costs.h"
#include "kernels/common/ct.h"
#include "kernels/common/radix.h"
#include "kernels/fp_cpu/ifma_product.h"

namespace warpside {

template <class FieldT>
class Ifma {
  static constexpr int kSpareBits = 8;
  static constexpr int kFewestLimbs = (FieldT::kBits + kSpareBits - 1) / ifma::kLimbBits + 1;
  // The limbs form a power of two of equal tiles.
  static constexpr int kTiles = [] {
    int tiles = 1;
    while (tiles * ifma::kLargestTile < kFewestLimbs) tiles *= 2;
    return tiles;
  }();
  static constexpr int kTile = (kFewestLimbs + kTiles - 1) / kTiles;

 public:
  using Field = FieldT;
  using Word = ifma::Word;
  static constexpr int kLimbBits = ifma::kLimbBits;
  static constexpr int kLimbs = kTiles * kTile;
  using Limbs = std::array<Word, kLimbs>;
  // A product of two Fp is below 4p^2, and adds at most 2 * kTile * kTiles^2 halves to a column.
  static constexpr int kDotTerms =
      smaller(1 << (kSpareBits - 2), (2047 - 2 * kLimbs) / (2 * kLimbs * kTiles));
  static constexpr int kScratchBytes = 1 << 20;
  static constexpr OperationCosts kCosts = OperationCosts::of_ifma(kLimbs);

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    if constexpr (kTiles == 1) {
      Columns t{};
      ifma::add_schoolbook<kLimbs>(t.data(), ifma::fetch<kLimbs>(a.data()).data(), b.data());
      montgomery(out, t);
    } else {
      Columns t;
      ifma::karatsuba<kLimbs, false>(t.data(), a.data(), b.data());
      montgomery(out, t);
    }
  }

  WARPSIDE_OUTLINE static void square(Limbs& out, const Limbs& a) {
    if constexpr (kTiles == 1) {
      Columns t{};
      ifma::square_schoolbook<kLimbs>(t.data(), ifma::fetch<kLimbs>(a.data()).data());
      montgomery(out, t);
    } else {
      Columns t;
      ifma::karatsuba<kLimbs, true>(t.data(), a.data(), a.data());
      montgomery(out, t);
    }
  }

  template <class Element>
  WARPSIDE_OUTLINE static void dot(Limbs& out, const Element* a, const Element* b, int stride, int count) {
    Columns t{};
    WARPSIDE_ROLLED
    for (int i = 0; i < count; i++) {
      const Word* left = a[i].limbs.data();
      const Word* right = b[i * stride].limbs.data();
      if constexpr (kTiles == 1) {
        ifma::add_schoolbook<kLimbs>(t.data(), ifma::fetch<kLimbs>(left).data(), right);
      } else {
        Columns term;
        ifma::karatsuba<kLimbs, false>(term.data(), left, right);
        for (int k = 0; k < 2 * kLimbs; k++) t[k] += term[k];
      }
    }
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    ifma::carry_into<kLimbs>(out.data(), [&](int i) { return a[i] + b[i]; });
  }

  WARPSIDE_OUTLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    ifma::carry_into<kLimbs>(out.data(), [&](int i) { return a[i] + kTwiceModulus[i] - b[i]; });
  }

  WARPSIDE_INLINE static void assign_if(Limbs& out, Word mask, const Limbs& other) {
    ct::blend(out, mask, other);
  }
  WARPSIDE_INLINE static void reduce(Limbs& sum) { subtract_if_at_least(sum, kTwiceModulus); }
  WARPSIDE_INLINE static void canonicalize(Limbs& element) { subtract_if_at_least(element, kModulus); }
  WARPSIDE_INLINE static bool any(Word mask) {
    return _mm512_test_epi64_mask(__m512i(mask), __m512i(mask)) != 0;
  }

 private:
  using Columns = std::array<Word, 2 * kLimbs>;

  template <size_t... I>
  static constexpr Limbs multiple_of_modulus(uint64_t factor, std::index_sequence<I...> /*limbs*/) {
    const auto m = modulus_limbs<Field, kLimbBits, kLimbs>(factor);
    return {Word{m[I], m[I], m[I], m[I], m[I], m[I], m[I], m[I]}...};
  }

  static constexpr Limbs kModulus = multiple_of_modulus(1, std::make_index_sequence<kLimbs>{});
  static constexpr Limbs kTwiceModulus = multiple_of_modulus(2, std::make_index_sequence<kLimbs>{});
  static constexpr uint64_t kMinusInverse = minus_inverse<Field>() & ifma::kLimbMask;

  // Finds the limbs q that clear columns [0, kTile), and adds q times the lowest tile of p.
  WARPSIDE_INLINE static void clear_tile(Word* t, Word* q) {
    WARPSIDE_UNROLL
    for (int i = 0; i < kTile; i++) {
      q[i] = ifma::add_low(Word{}, t[i], broadcast<Word>(kMinusInverse));
      // The low half of q * p[0] only rounds t[i] up to a multiple of 2^52, which need not wait for q.
      const Word carry = ifma::add_high(ifma::carry_of(t[i] + ifma::kLimbMask), kModulus[0], q[i]);
      ifma::add_row<kTile - 1>(t + i + 1, kModulus.data() + 1, q[i]);
      t[i + 1] += carry;
    }
  }

  WARPSIDE_OUTLINE static void montgomery_by_tiles(Columns& t) {
    WARPSIDE_ROLLED
    for (int row = 0; row < kLimbs; row += kTile) {
      std::array<Word, kTile> q;
      auto window = ifma::fetch<2 * kTile>(&t[row]);
      clear_tile(window.data(), q.data());
      ifma::put(&t[row + kTile], ifma::fetch<kTile>(&window[kTile]));
      for (int j = kTile; j < kLimbs; j += kTile) ifma::add_tile<kTile>(&t[row + j], q.data(), &kModulus[j]);
    }
  }

  // out = t / R mod p, below 2p. Requires t < R * p.
  WARPSIDE_INLINE static void montgomery(Limbs& out, Columns& t) {
    if constexpr (kTiles == 1) {
      Limbs q;
      clear_tile(t.data(), q.data());
    } else {
      montgomery_by_tiles(t);
    }
    ifma::carry_into<kLimbs>(out.data(), [&](int i) { return t[kLimbs + i]; });
  }

  WARPSIDE_OUTLINE static void subtract_if_at_least(Limbs& a, const Limbs& bound) {
    Limbs less;
    ifma::carry_into<kLimbs>(less.data(), [&](int i) { return a[i] - bound[i]; });
    ct::blend(a, ~ifma::sign_of(less[kLimbs - 1]), less);
  }
};

}  // namespace warpside
