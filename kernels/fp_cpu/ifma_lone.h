// F_p for a single job, with its limbs across the lanes of AVX-512 IFMA. See kernels/common/fp.h, and
// ifma.h for where this may be included.
//
// Nothing but canonicalize waits for a chain of carries. Sums fit the multiplier as they are. A product is
// divided by R by multiplying each limb of its low half by that limb's weight over R, mod p.
//
//         is below    with limbs below
//   Fp    R / 256     2^50 + 2^14
//   Sum   R / 80      2^52
#pragma once

#include <array>

#include "kernels/common/costs.h"
#include "kernels/fp50/product.h"

namespace warpside {

template <class FieldT>
class IfmaLone {
 public:
  using Field = FieldT;
  using Word = fp50::Word;
  static constexpr int kLimbBits = fp50::kLimbBits;
  // A low half reduces to below kLimbs * 2^51 * p, which must be below R / 512.
  static constexpr int kLimbs = (Field::kBits + 65) / kLimbBits + 1;
  static_assert(kLimbs <= 96 && (kLimbs <= 48 || kLimbBits * kLimbs > Field::kBits + 67));
  using Limbs = fp50::Limbs<kLimbs>;
  // Each adds less than 1.26 * 2^52 * kLimbs to a column, and R^2 / 2^16 to the whole.
  static constexpr int kDotTerms = kLimbs <= 48 ? 32 : 16;
  static constexpr int kScratchBytes = IfmaMultiplier::kScratchBytes;
  static constexpr OperationCosts kCosts = {1, 0.55, 0.5, 0.4 / kLimbs};
  // Fitted to measurements: 1 at 434 bits, 2 at 512, 3 at 751, 4 at 1024 and 5 at 2048.
  static constexpr int kJobsInTimeOfPack = smaller((kLimbs - 2) / 5, 5);

  struct Constants {
    constexpr explicit Constants(const Modulus& p)
        : limbwise(p),
          above_every_fp(limbwise.multiple_with_large_limbs((1ULL << 50) + (1 << 14), 1ULL << 42)),
          above_every_sum(limbwise.multiple_with_large_limbs(1ULL << 52, 1ULL << 44)),
          last_weight(limbwise.from_words(power_of_two<Field::kWords>(p, kLimbBits * (kLimbs - 1)))),
          two_rows_times_r(limbwise.from_words(power_of_two<Field::kWords>(p, kLimbBits * (kLimbs + 2)))),
          weights_over_r(limbwise.weights_over_r()) {}

    fp50::Limbwise<Limbs, kLimbs> limbwise;
    // Multiples of p, at least as large in every limb, and below R / 127 and R / 31.
    Limbs above_every_fp;
    Limbs above_every_sum;
    Limbs last_weight;
    Limbs two_rows_times_r;
    std::array<Limbs, kLimbs> weights_over_r;
  };

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    Products t;
    t.add(a, b);
    divide_by_r(out, t);
  }

  WARPSIDE_INLINE static void square(Limbs& out, const Limbs& a) { multiply(out, a, a); }

  template <class Elements>
  WARPSIDE_OUTLINE static void dot(Limbs& out, Elements a, Elements b, int stride, int count) {
    Products t;
    WARPSIDE_ROLLED
    for (int i = 0; i < count; i++) t.add(a[i].limbs, b[i * stride].limbs);
    divide_by_r(out, t);
  }

  WARPSIDE_INLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    out.set_vectors([&](int j) { return a.vector(j) + b.vector(j); });
  }

  WARPSIDE_INLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    const Limbs& above = constants().above_every_fp;
    out.set_vectors([&](int j) { return a.vector(j) + above.vector(j) - b.vector(j); });
  }

  // (a + bi)(c + di) for Sums. The result may be an operand.
  WARPSIDE_INLINE static void multiply_complex(Limbs& re, Limbs& im, const Limbs& a, const Limbs& b,
                                               const Limbs& c, const Limbs& d) {
    Limbs minus_b;
    Limbs imaginary;
    minus_b.set_carried([&](int j) { return constants().above_every_sum.vector(j) - b.vector(j); });
    add_two_products(imaginary, a, d, b, c);
    add_two_products(re, a, c, minus_b, d);
    im = imaginary;
  }

  // The larger product is below R / 40 times R / 22.
  WARPSIDE_INLINE static void square_complex(Limbs& re, Limbs& im, const Limbs& a, const Limbs& b) {
    Limbs twice;
    Limbs sum;
    Limbs difference;
    twice.set_carried([&](int j) { return a.vector(j) + a.vector(j); });
    sum.set_carried([&](int j) { return a.vector(j) + b.vector(j); });
    difference.set_carried(
        [&](int j) { return a.vector(j) + constants().above_every_sum.vector(j) - b.vector(j); });
    multiply(im, twice, b);
    multiply(re, sum, difference);
  }

  // Replaces the last limb by its product with its weight mod p.
  WARPSIDE_OUTLINE static void reduce(Limbs& sum) {
    Combination t;
    WARPSIDE_UNROLL
    for (int j = 0; j < kVectors; j++) t.low[j] = sum.vector(j);
    t.low[kVectors - 1][(kLimbs - 1) % 8] = 0;
    t.add(constants().last_weight, sum[kLimbs - 1]);
    sum.set_carried([&](int j) { return t.columns(j); });
  }

  // The product is below 2^58 p, so two rows of Montgomery's reduction take it to below 2p.
  WARPSIDE_OUTLINE static void canonicalize(Limbs& element) {
    const Constants& p = constants();
    multiply(element, element, p.two_rows_times_r);
    element = p.limbwise.divided_by_radix(p.limbwise.divided_by_radix(element));
    const Limbs less = p.limbwise.minus_modulus(element);
    blend(element, ~ct::has_bit(less[kLimbs - 1], 63).bits, less);
  }

  WARPSIDE_INLINE static bool any(Word mask) { return mask != 0; }

 private:
  using Products = fp50::Products<kLimbs>;
  using Combination = fp50::Combination<kLimbs>;
  static constexpr int kVectors = Limbs::kVectors;

  WARPSIDE_INLINE static const Constants& constants() { return constants_of<Constants, Field>(); }

  WARPSIDE_OUTLINE static void add_two_products(Limbs& out, const Limbs& a, const Limbs& b, const Limbs& c,
                                                const Limbs& d) {
    Products t;
    t.add(a, b);
    t.add(c, d);
    divide_by_r(out, t);
  }

  // Requires t < R^2 / 512, with columns below 2^63.
  WARPSIDE_INLINE static void divide_by_r(Limbs& out, const Products& t) {
    // Few vectors are too few sums to keep the multiplier busy, so their rows take turns on three.
    constexpr int kSums = kVectors <= 3 ? 3 : 1;
    std::array<Combination, kSums> sums;
    WARPSIDE_UNROLL
    for (int j = 0; j < kVectors; j++) sums[0].low[j] = t.columns(kVectors + j);
    Limbs low_half;
    sums[0].low[0] += low_half.set_carried([&](int j) { return t.columns(j); });
    const auto& weights = constants().weights_over_r;
    // Unrolled, the rows of the widest field would not fit the instruction cache.
    for_each_index<kLimbs <= 48>(0, kLimbs, [&](int i) WARPSIDE_INLINE_LAMBDA {
      sums[i % kSums].add(weights[i], low_half[Products::kFirstLane + i]);
    });
    WARPSIDE_UNROLL
    for (int i = 1; i < kSums; i++) sums[0].add_halves(sums[i]);
    out.set_carried([&](int j) { return sums[0].columns(j); });
  }
};

}  // namespace warpside
