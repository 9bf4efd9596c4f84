// F_p in one lane, on 64-bit limbs, a column at a time. See kernels/common/fp.h.
// Every Fp and every Sum lies in [0, p). Requires 2p < R.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/costs.h"
#include "kernels/common/ct.h"
#include "kernels/common/radix.h"
#include "kernels/fp_cpu/carry.h"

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
  static constexpr OperationCosts kCosts = {0.85, 0.5, 0.5 + 1.5 / kLimbs, 1.0 / kLimbs};

  // The columns of the widest field are loops, since their code would not fit the instruction cache. Those
  // can skip the zero limbs of any p + 1, and the others only of a fixed one.
  static constexpr bool kIsUnrolled = kLimbs <= 32;

  struct Constants {
    constexpr explicit Constants(const Modulus& p)
        : zeros(kIsUnrolled ? kFixedZeroLimbs<Field, kLimbBits> : zero_limbs(p, kLimbBits)),
          modulus(modulus_limbs<kLimbBits, kLimbs>(p)),
          reducer(reducer_limbs<kLimbBits, kLimbs>(p, zeros > 0)),
          minus_inverse(minus_inverse_of(modulus[0])) {}

    int zeros;
    Limbs modulus;
    Limbs reducer;
    Word minus_inverse;
  };

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    Product t;
    product(t, a, b);
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void square(Limbs& out, const Limbs& a) {
    Product t;
    Product diagonal;
    carry::Column column;
    for_each_column([&](int k) WARPSIDE_INLINE_LAMBDA {
      add_products(column, k, (k + 1) / 2, a, a);
      t[k] = column.next();
      diagonal[k] = static_cast<Word>(carry::Wide{a[k / 2]} * a[k / 2] >> (64 * (k % 2)));
    });
    add_limbs<2 * kLimbs>(t.data(), t.data(), t.data());
    add_limbs<2 * kLimbs>(t.data(), t.data(), diagonal.data());
    montgomery(out, t);
  }

  template <class Element>
  WARPSIDE_OUTLINE static void dot(Limbs& out, const Element* a, const Element* b, int stride, int count) {
    Product t;
    product(t, a[0].limbs, b[0].limbs);
    for (int i = 1; i < count; i++) {
      Product term;
      product(term, a[i].limbs, b[i * stride].limbs);
      add_limbs<2 * kLimbs>(t.data(), t.data(), term.data());
      difference(&t[kLimbs], &t[kLimbs], constants().modulus.data());  // This keeps t below R * p.
    }
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    Limbs sum;
    add_limbs<kLimbs>(sum.data(), a.data(), b.data());
    difference(out.data(), sum.data(), constants().modulus.data());
  }

  WARPSIDE_OUTLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    difference(out.data(), a.data(), b.data());
  }

  WARPSIDE_INLINE static void reduce(Limbs& /*sum*/) {}
  WARPSIDE_INLINE static void canonicalize(Limbs& /*element*/) {}
  WARPSIDE_INLINE static bool any(Word mask) { return mask != 0; }

 private:
  using Product = std::array<Word, 2 * kLimbs>;

  WARPSIDE_INLINE static const Constants& constants() { return constants_of<Constants, Field>(); }

  // Column k sums the products of limbs i and k - i, for i in [first_of(k), end_of(k)).
  WARPSIDE_INLINE static constexpr int first_of(int k) { return larger(0, k - kLimbs + 1); }
  WARPSIDE_INLINE static constexpr int end_of(int k) { return smaller(k + 1, kLimbs); }

  template <class Body>
  WARPSIDE_INLINE static void for_each_column(Body body) {
    for_each_index<kIsUnrolled>(0, 2 * kLimbs, body);
  }

  // Those of column k, up to i = end.
  WARPSIDE_INLINE static void add_products(carry::Column& column, int k, int end, const Limbs& a,
                                           const Limbs& b) {
    for_each_index<kIsUnrolled>(first_of(k), end,
                                [&](int i) WARPSIDE_INLINE_LAMBDA { column.add_product(a[i], b[k - i]); });
  }

  WARPSIDE_OUTLINE static void product(Product& t, const Limbs& a, const Limbs& b) {
    carry::Column column;
    for_each_column([&](int k) WARPSIDE_INLINE_LAMBDA {
      add_products(column, k, end_of(k), a, b);
      t[k] = column.next();
    });
  }

  // out = t / R mod p. Requires t < R * p.
  WARPSIDE_OUTLINE static void montgomery(Limbs& out, const Product& t) {
    const Constants& p = constants();
    Limbs q;
    Limbs high;
    carry::Column column;
    for_each_column([&](int k) WARPSIDE_INLINE_LAMBDA {
      const int zeros = kIsUnrolled ? kFixedZeroLimbs<Field, kLimbBits> : p.zeros;
      column.add_limbs(t[k]);
      add_products(column, k, end_of(k - larger(1, zeros)), q, p.reducer);
      if (k < kLimbs && zeros > 0) {
        q[k] = column.next();
      } else if (k < kLimbs) {
        q[k] = column.low() * p.minus_inverse;
        column.add_product(q[k], p.modulus[0]);
        column.next();
      } else {
        high[k - kLimbs] = column.next();
      }
    });
    difference(out.data(), high.data(), p.modulus.data());
  }

  template <int Count>
  WARPSIDE_INLINE static void add_limbs(Word* out, const Word* a, const Word* b) {
    uint8_t carried = 0;
    WARPSIDE_UNROLL
    for (int i = 0; i < Count; i++) out[i] = carry::add(a[i], b[i], carried);
  }

  // out = a - b, plus p if that is negative.
  WARPSIDE_INLINE static void difference(Word* out, const Word* a, const Word* b) {
    Limbs wrapped;
    uint8_t borrowed = 0;
    WARPSIDE_UNROLL
    for (int i = 0; i < kLimbs; i++) wrapped[i] = carry::subtract(a[i], b[i], borrowed);
    const Word negative = ct::has_bit<Word>(borrowed, 0).bits;
    const Limbs& modulus = constants().modulus;
    Limbs correction;
    WARPSIDE_UNROLL
    for (int i = 0; i < kLimbs; i++) correction[i] = modulus[i] & negative;
    add_limbs<kLimbs>(out, wrapped.data(), correction.data());
  }
};

}  // namespace warpside
