// F_p in one lane, on 64-bit limbs. See kernels/common/fp.h.
// Every Fp and every Sum lies in [0, p). Requires 2p < R.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/costs.h"
#include "kernels/common/ct.h"
#include "kernels/common/radix.h"
#include "kernels/fp_cpu/product.h"

namespace warpside {

template <class FieldT>
class Portable {
 public:
  using Field = FieldT;
  using Word = uint64_t;
  static constexpr int kLimbBits = 64;
  static constexpr int kLimbs = Field::kBits / kLimbBits + 1;
  using Limbs = std::array<Word, kLimbs>;
  static constexpr int kDotTerms = 64;
  static constexpr int kScratchBytes = 1 << 20;
  static constexpr OperationCosts kCosts = {0.85, 0.5, 0.45 + 0.5 / kLimbs, 1.0 / kLimbs};

  static constexpr int kTile = radix64::tile_of(kLimbs);
  static_assert(kLimbs % kTile == 0);
  static constexpr int kFixedZeros = kFixedZeroLimbs<Field, kLimbBits>;

  struct Constants {
    constexpr explicit Constants(const Modulus& p)
        : zeros(zero_limbs(p, kLimbBits) >= kTile ? zero_limbs(p, kLimbBits) : kFixedZeros),
          modulus(modulus_limbs<kLimbBits, kLimbs>(p)),
          reducer(reducer_limbs<kLimbBits, kLimbs>(p, zeros > 0)),
          minus_inverse(minus_inverse_of(modulus[0])) {}

    int zeros;  // the limbs of p + 1 that a reduction skips: those of a fixed field, or a tile or more
    Limbs modulus;
    Limbs reducer;
    Word minus_inverse;
  };

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    Wide t;
    product(t, a, b);
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void square(Limbs& out, const Limbs& a) {
    Wide t;
    radix64::with_fastest_row([&]<class Row>(Row /*row*/) WARPSIDE_INLINE_LAMBDA {
      radix64::Product<Row>::template square<kLimbs>(t.data(), a.data());
    });
    montgomery(out, t);
  }

  template <class Elements>
  WARPSIDE_OUTLINE static void dot(Limbs& out, Elements a, Elements b, int stride, int count) {
    Wide t;
    product(t, a[0].limbs, b[0].limbs);
    for (int i = 1; i < count; i++) {
      Wide term;
      product(term, a[i].limbs, b[i * stride].limbs);
      carry::add_limbs<2 * kLimbs>(t.data(), t.data(), term.data());
      // Two terms are below R * p, and so this keeps t below that.
      if (i > 1 && (i % 2 == 1 || i + 1 == count)) subtract_p_if_at_least(&t[kLimbs], &t[kLimbs]);
    }
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    carry::add_limbs<kLimbs>(out.data(), a.data(), b.data());
    subtract_p_if_at_least(out.data(), out.data());
  }

  WARPSIDE_OUTLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    add_p_if(carry::subtract_limbs<kLimbs>(out.data(), a.data(), b.data()), out.data());
  }

  // (a + bi)(c + di), by Karatsuba's method, with two reductions. The result may be an operand.
  WARPSIDE_INLINE static void multiply_complex(Limbs& re, Limbs& im, const Limbs& a, const Limbs& b,
                                               const Limbs& c, const Limbs& d) {
    Limbs left;
    Limbs right;
    Wide ac;
    Wide bd;
    Wide both;
    carry::add_limbs<kLimbs>(left.data(), a.data(), b.data());
    carry::add_limbs<kLimbs>(right.data(), c.data(), d.data());
    product(ac, a, c);
    product(bd, b, d);
    product(both, left, right);
    carry::subtract_limbs<2 * kLimbs>(both.data(), both.data(), ac.data());
    carry::subtract_limbs<2 * kLimbs>(both.data(), both.data(), bd.data());
    add_p_if(carry::subtract_limbs<2 * kLimbs>(ac.data(), ac.data(), bd.data()), &ac[kLimbs]);
    montgomery(im, both);
    montgomery(re, ac);
  }

  // One factor of a product may be an unreduced sum, since 2p * p < R * p.
  WARPSIDE_INLINE static void square_complex(Limbs& re, Limbs& im, const Limbs& a, const Limbs& b) {
    Limbs twice;
    Limbs sum;
    Limbs difference;
    carry::add_limbs<kLimbs>(twice.data(), a.data(), a.data());
    carry::add_limbs<kLimbs>(sum.data(), a.data(), b.data());
    subtract(difference, a, b);
    multiply(im, twice, b);
    multiply(re, sum, difference);
  }

  WARPSIDE_INLINE static void reduce(Limbs& /*sum*/) {}
  WARPSIDE_INLINE static void canonicalize(Limbs& /*element*/) {}
  WARPSIDE_INLINE static bool any(Word mask) { return mask != 0; }

 private:
  using Wide = std::array<Word, 2 * kLimbs>;

  WARPSIDE_INLINE static const Constants& constants() { return constants_of<Constants, Field>(); }

  WARPSIDE_INLINE static void product(Wide& t, const Limbs& a, const Limbs& b) {
    radix64::with_fastest_row([&]<class Row>(Row /*row*/) WARPSIDE_INLINE_LAMBDA {
      radix64::Product<Row>::template multiply<kLimbs>(t.data(), a.data(), b.data());
    });
  }

  // out = t / R mod p. Requires t < R * p.
  WARPSIDE_INLINE static void montgomery(Limbs& out, Wide& t) {
    radix64::with_fastest_row([&]<class Row>(Row /*row*/) WARPSIDE_INLINE_LAMBDA { clear_low_half<Row>(t); });
    subtract_p_if_at_least(out.data(), &t[kLimbs]);
  }

  // Gives the high half of t what it would hold after adding the multiple q p that clears the low half. The
  // limbs of q replace the low half. Where p + 1 has zero limbs, each is the very limb that it clears.
  template <class Row>
  WARPSIDE_OUTLINE static void clear_low_half(Wide& t) {
    using P = radix64::Product<Row>;
    const Constants& p = constants();
    if constexpr (kFixedZeros > 0) {
      constexpr int kRest = kLimbs - kFixedZeros;
      static_assert(kRest <= radix64::kLargestTile);
      radix64::Window window{};
      P::template add_rows<kRest, true>(&t[kFixedZeros], window, &p.reducer[kFixedZeros], t.data(), 0,
                                        kLimbs);
      P::template add_window<kRest>(&t[kLimbs + kFixedZeros], window, 0);
    } else {
      uint8_t carried = 0;
      for_each_index<kLimbs == kTile>(0, kLimbs / kTile, [&](int tile) WARPSIDE_INLINE_LAMBDA {
        Word* const q = &t[tile * kTile];
        radix64::Window window{};
        if (kLimbs == kTile || p.zeros == 0) {
          constexpr int kStart = radix64::kStartOfWindow<kTile>;
          WARPSIDE_UNROLL
          for (int i = 0; i < kTile; i++) window[kStart + i] = q[i];
          WARPSIDE_UNROLL
          for (int i = 0; i < kTile; i++) {
            q[i] = window[kStart] * p.minus_inverse;
            Row::template add<kTile>(window, p.reducer.data(), q[i], 0);
          }
        }
        P::template add_rows<kTile, false>(q, window, q, p.reducer.data(), larger(kTile, p.zeros), kLimbs);
        carried = P::template add_window<kTile>(q + kLimbs, window, carried);
      });
    }
  }

  WARPSIDE_INLINE static void subtract_p_if_at_least(Word* out, const Word* a) {
    Limbs less;
    const uint8_t negative = carry::subtract_limbs<kLimbs>(less.data(), a, constants().modulus.data());
    carry::select_limbs<kLimbs>(out, negative, a, less.data());
  }

  WARPSIDE_INLINE static void add_p_if(uint8_t flag, Word* a) {
    Limbs more;
    carry::add_limbs<kLimbs>(more.data(), a, constants().modulus.data());
    carry::select_limbs<kLimbs>(a, flag, more.data(), a);
  }
};

}  // namespace warpside
