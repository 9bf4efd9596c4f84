// F_p on 52-bit limbs, over a multiplier M: AVX-512 IFMA, or FP64 on AVX2 or on a GPU. See
// kernels/common/fp.h. Besides what product.h asks of it, M has Limbs<N>, any and kScratchBytes.
//
// An Fp lies in [0, 2p) and a Sum in [0, 4p), both with limbs below 2^52. Since 256p <= R, the
// product of two Sums reduces to below 2p with no final subtraction.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/common/costs.h"
#include "kernels/common/ct.h"
#include "kernels/common/radix.h"
#include "kernels/fp52/constants.h"
#include "kernels/fp52/product.h"

namespace warpside {
template <class M, class FieldT>
class Radix52 {
  static constexpr int kSpareBits = 8;
  static constexpr int kFewestLimbs = (FieldT::kBits + kSpareBits - 1) / fp52::kLimbBits + 1;
  static constexpr int kZeroLimbs = kFixedZeroLimbs<FieldT, fp52::kLimbBits>;
  // The limbs form a power of two of equal tiles. Reduction by a sparse p + 1 is too short to share out.
  static constexpr int kTiles = [] {
    int tiles = 1;
    while (kZeroLimbs == 0 && tiles * fp52::kLargestTile < kFewestLimbs) tiles *= 2;
    return tiles;
  }();
  static constexpr int kTile = (kFewestLimbs + kTiles - 1) / kTiles;
  // Each adds at most 2 * kTile * kTiles^2 halves to a column, and the reduction 2 * kTile * kTiles. If the
  // columns have room for only one, the terms of a sum are carried.
  static constexpr int kProductsInColumns = (2047 - 2 * kTile * kTiles) / (2 * kTile * kTiles * kTiles);
  static_assert(kProductsInColumns > 0);
  using P = fp52::Product<M>;
  // How many columns a fold may go up: see kFolds. Going further than one costs a table for each distance,
  // and was measured to pay at these sizes.
  static constexpr int kReach = fp52::HasLongLatency<M> && (kTiles == 2 || kTiles == 4) ? kTile - 2 : 1;

 public:
  using Field = FieldT;
  using Word = typename M::Word;
  static constexpr int kLimbBits = fp52::kLimbBits;
  static constexpr int kLimbs = kTiles * kTile;
  using Limbs = typename M::template Limbs<kLimbs>;
  using Constants = fp52::Constants<Word, typename M::Factor, kTiles, kTile, kReach>;
  // A product of two Fp is below 4p^2.
  static constexpr int kDotTerms =
      std::min(1 << (kSpareBits - 3), kProductsInColumns > 1 ? kProductsInColumns : 2047);
  static constexpr int kScratchBytes = M::kScratchBytes;
  static constexpr OperationCosts kCosts = OperationCosts::of_radix52(kLimbs);

  WARPSIDE_OUTLINE_ON_CPU static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    if constexpr (kTiles == 1) {
      Columns t{};
      P::template add_schoolbook<kLimbs>(t.data(), a.data(), b.data());
      montgomery(out, t);
    } else {
      Columns t;
      P::template karatsuba<kLimbs, false>(t.data(), a.data(), b.data());
      montgomery(out, t);
    }
  }

  WARPSIDE_OUTLINE_ON_CPU static void square(Limbs& out, const Limbs& a) {
    if constexpr (kTiles == 1) {
      Columns t{};
      P::template square_schoolbook<kLimbs>(t.data(), a.data());
      montgomery(out, t);
    } else {
      Columns t;
      P::template karatsuba<kLimbs, true>(t.data(), a.data(), a.data());
      montgomery(out, t);
    }
  }

  template <class Elements>
  WARPSIDE_OUTLINE static void dot(Limbs& out, Elements a, Elements b, int stride, int count) {
    Columns t{};
    WARPSIDE_ROLLED
    for (int i = 0; i < count; i++) {
      const Word* left = a[i].limbs.data();
      const Word* right = b[i * stride].limbs.data();
      if constexpr (kTiles == 1) {
        P::template add_schoolbook<kLimbs>(t.data(), left, right);
      } else {
        Columns term;
        P::template karatsuba<kLimbs, false>(term.data(), left, right);
        if constexpr (kProductsInColumns == 1)
          P::template carry_into<2 * kLimbs>(term.data(), [&](int k) { return term[k]; });
        for (int k = 0; k < 2 * kLimbs; k++) t[k] += term[k];
      }
    }
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE_ON_CPU static void add(Limbs& __restrict out, const Limbs& a, const Limbs& b) {
    P::template carry_into<kLimbs>(out.data(), [&](int i) { return a[i] + b[i]; });
  }

  WARPSIDE_OUTLINE_ON_CPU static void subtract(Limbs& __restrict out, const Limbs& a, const Limbs& b) {
    const auto& twice_p = multiple<2>();
    P::template carry_into<kLimbs>(out.data(), [&](int i) { return a[i] + twice_p[i] - b[i]; });
  }

  // (a + bi)(c + di) for Sums, by Karatsuba's method, with two reductions. The first product needs no sum, so
  // it hides the waits for their carries. The result may be an operand.
  WARPSIDE_INLINE static void multiply_complex(Limbs& re, Limbs& im, const Limbs& a, const Limbs& b,
                                               const Limbs& c, const Limbs& d) {
    Limbs left;
    Limbs right;
    Columns t;
    product(t, a, c);
    add_for_product(left, a, b);
    add_for_product(right, c, d);
    real_part(re, t, b, d);
    multiply_onto(im, t, left, right);
  }

  WARPSIDE_INLINE static void square_complex(Limbs& re, Limbs& im, const Limbs& a, const Limbs& b) {
    Limbs sum;
    Limbs difference;
    Columns t{};
    P::template add_schoolbook<kLimbs>(t.data(), a.data(), b.data());
    P::template carry_into<kLimbs, true>(sum.data(), [&](int i) { return a[i] + b[i]; });
    P::template carry_into<kLimbs, true>(difference.data(),
                                         [&](int i) { return a[i] + multiple<4>()[i] - b[i]; });
    WARPSIDE_UNROLL
    for (int k = 0; k < 2 * kLimbs; k++) t[k] += t[k];
    montgomery(im, t);
    multiply(re, sum, difference);
  }

  WARPSIDE_INLINE static void reduce(Limbs& sum) { subtract_if_at_least<2>(sum); }
  WARPSIDE_INLINE static void canonicalize(Limbs& element) { subtract_if_at_least<1>(element); }
  WARPSIDE_INLINE static bool any(Word mask) { return M::any(mask); }

 private:
  using Factor = typename M::Factor;
  using Columns = std::array<Word, 2 * kLimbs>;

  WARPSIDE_OUTLINE static void add_for_product(Limbs& __restrict out, const Limbs& a, const Limbs& b) {
    P::template carry_into<kLimbs, true>(out.data(), [&](int i) { return a[i] + b[i]; });
  }

  // Reduces ac - bd, which adding R p / 8 keeps positive, and replaces the product ac by -ac - bd.
  WARPSIDE_OUTLINE static void real_part(Limbs& out, Columns& ac, const Limbs& b, const Limbs& d) {
    constexpr auto kOffset = fp52::eighth_of_r_times_p<Field, kLimbs>();
    Columns t{};
    P::template add_schoolbook<kLimbs>(t.data(), b.data(), d.data());
    WARPSIDE_UNROLL
    for (int k = 0; k < 2 * kLimbs; k++) {
      const Word real = ac[k] - t[k];
      ac[k] = Word{} - ac[k] - t[k];
      t[k] = real + kOffset[k];
    }
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void product(Columns& out, const Limbs& a, const Limbs& b) {
    Columns t{};
    P::template add_schoolbook<kLimbs>(t.data(), a.data(), b.data());
    P::put(out.data(), t);
  }

  WARPSIDE_OUTLINE static void multiply_onto(Limbs& out, const Columns& start, const Limbs& a,
                                             const Limbs& b) {
    Columns t = P::template fetch<2 * kLimbs>(start.data());
    P::template add_schoolbook<kLimbs>(t.data(), a.data(), b.data());
    montgomery(out, t);
  }

  // Montgomery's reduction removes a column in each row, by adding the multiple of p that clears it.
  // Finding that multiple is a long wait, so most rows fold the column into the next one instead, as
  // its product with 2^-52 mod p. That adds a number one limb longer, which the last rows have no room for.
  // With a longer reach, they all fold into the same column, by higher powers, and none waits for another.
  // If p + 1 has zero limbs, the two ways are one, and only limbs [kFrom, kTo) of that factor are not zero.
  static constexpr int kFolds = kZeroLimbs > 0 ? kTile : std::max(kTile - 2, 0);
  static constexpr int kFrom = std::max(kZeroLimbs - 1, 0);
  static constexpr int kTo = kZeroLimbs > 0 ? kTile - 1 : kTile;

  WARPSIDE_INLINE static const Constants& constants() { return constants_of<Constants, Field>(); }

  template <int Times>
  WARPSIDE_INLINE static const std::array<Word, kLimbs>& multiple() {
    return constants().multiples[Times / 2];
  }

  WARPSIDE_INLINE static Factor low_limb(Word column) { return M::factor_of(P::operand_of(column)); }

  // Adds the product of q and the tile from limb `first` on of what this row multiplies by.
  WARPSIDE_INLINE static void add_row(const Constants& p, Word* columns, int row, Factor q, int first) {
    if (row < kFolds) {
      const int start = P::start_of_row(row, kFolds, kReach);
      P::template add_row<kTo - kFrom>(columns + start + kFrom, &p.folds[start - row - 1][first + kFrom], q);
    } else {
      P::template add_row<kTile>(columns + row, &p.reducer[first], q);
    }
  }

  // Finds the factors q that remove columns [0, kTile), and adds their rows of the lowest tile.
  WARPSIDE_INLINE static void clear_tile(Word* t, Factor* q) {
    const Constants& p = constants();
    P::template cancel_bias<kTile, kFolds, kReach, kFrom, kTo>(t);
    WARPSIDE_UNROLL
    for (int i = 0; i < kTile; i++) {
      if (i < kFolds) {
        q[i] = low_limb(t[i]);
        t[i + 1] += M::carry_of(t[i]);
        add_row(p, t, i, q[i], 0);
      } else {
        // The column's bias still awaits this row's low half.
        q[i] = low_limb(M::add_low(Word{} - M::kLowBias, low_limb(t[i] + M::kLowBias), p.minus_inverse));
        add_row(p, t, i, q[i], 0);
        t[i + 1] += M::carry_of(t[i]);
      }
    }
  }

  // Adds to columns[0..2 kTile) the same rows of a higher tile.
  WARPSIDE_OUTLINE static void add_tile(Word* columns, const Factor* q, int first) {
    const Constants& p = constants();
    auto sum = P::template fetch<2 * kTile>(columns);
    P::template cancel_bias<kTile, kFolds, kReach>(sum.data());
    WARPSIDE_UNROLL
    for (int i = 0; i < kTile; i++) add_row(p, sum.data(), i, q[i], first);
    P::put(columns, sum);
  }

  WARPSIDE_OUTLINE static void clear_lowest_tile(Word* columns, Factor* q) {
    auto window = P::template fetch<2 * kTile>(columns);
    std::array<Factor, kTile> factors;
    clear_tile(window.data(), factors.data());
    P::put(columns + kTile, P::template fetch<kTile>(&window[kTile]));
    WARPSIDE_UNROLL
    for (int i = 0; i < kTile; i++) q[i] = factors[i];
  }

  // The same where that tile of p + 1 is zero, and so the factors are the limbs themselves.
  WARPSIDE_OUTLINE static void take_lowest_tile(Word* columns, Factor* q) {
    WARPSIDE_UNROLL
    for (int i = 0; i < kTile; i++) {
      q[i] = low_limb(columns[i]);
      columns[i + 1] += M::carry_of(columns[i]);
    }
  }

  WARPSIDE_OUTLINE static void montgomery_by_tiles(Columns& t) {
    const int zero_tiles = constants().zero_tiles;
    WARPSIDE_ROLLED
    for (int row = 0; row < kLimbs; row += kTile) {
      std::array<Factor, kTile> q;
      zero_tiles > 0 ? take_lowest_tile(&t[row], q.data()) : clear_lowest_tile(&t[row], q.data());
      WARPSIDE_ROLLED
      for (int j = larger(1, zero_tiles) * kTile; j < kLimbs; j += kTile) add_tile(&t[row + j], q.data(), j);
    }
  }

  // out = t / R mod p, below 2p. Requires t < R * p / 2.
  WARPSIDE_INLINE static void montgomery(Limbs& out, Columns& t) {
    if constexpr (kTiles == 1) {
      std::array<Factor, kTile> q;
      clear_tile(t.data(), q.data());
    } else {
      montgomery_by_tiles(t);
    }
    P::template carry_into<kLimbs>(out.data(), [&](int i) { return t[kLimbs + i]; });
  }

  template <int Times>
  WARPSIDE_OUTLINE_ON_CPU static void subtract_if_at_least(Limbs& a) {
    std::array<Word, kLimbs> less;
    const auto& bound = multiple<Times>();
    P::template carry_into<kLimbs>(less.data(), [&](int i) { return a[i] - bound[i]; });
    ct::blend(a, ~P::sign_of(less[kLimbs - 1]), less);
  }
};

}  // namespace warpside
