// F_p for a single job, with its limbs across the lanes of AVX-512 IFMA. See kernels/common/fp.h, and
// ifma.h for where this may be included.
//
// Nothing here waits for a chain of carries. Limbs have 50 bits, so sums fit the multiplier's 52 as they
// are, and a carry moves up by one limb only. A product is reduced by multiplying each limb of its low half
// by that limb's weight over R, mod p, which leaves a number some 56 bits longer than p.
//
//           is below      with limbs below
//   Fp      R / 256       2^50 + 2^14
//   Sum     R / 64        2^52
#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>
#include <utility>

#include "kernels/common/costs.h"
#include "kernels/fp_cpu/ifma.h"
#include "kernels/fp_cpu/radix50.h"

namespace warpside {

template <class FieldT>
class IfmaLone {
  using M = IfmaMultiplier;
  using Vector = M::Word;

 public:
  using Field = FieldT;
  // Not uint64_t, so that the linker cannot hand the portable back end a helper compiled for AVX-512.
  using Word = unsigned long long;
  static constexpr int kLimbBits = fp50::kLimbBits;
  // The low half of a product reduces to below kLimbs * 2^51 * p, and that must be below R / 512.
  static constexpr int kLimbs = (Field::kBits + 65) / kLimbBits + 1;
  static_assert(kLimbs <= 48);
  static constexpr int kVectors = (kLimbs + 7) / 8;
  // Each adds less than 1.26 * 2^52 * kLimbs to a column, and R^2 / 2^16 to the product.
  static constexpr int kDotTerms = 32;
  static constexpr int kScratchBytes = M::kScratchBytes;
  static constexpr OperationCosts kCosts = {1, 0.55, 0.5, 0.4 / kLimbs};
  // Measured with bench/kernel_bench: 2, 4 and 5 at 512, 1024 and 2048 bits.
  static constexpr int kJobsInTimeOfPack = smaller(kLimbs / 5, 5);

  // The lanes past kLimbs are zero.
  struct alignas(Vector) Limbs : std::array<Word, 8 * kVectors> {
    [[nodiscard]] WARPSIDE_INLINE Vector vector(int j) const {
      return Vector(_mm512_load_si512(this->data() + 8 * j));
    }

    template <class Make>
    WARPSIDE_INLINE void set_vectors(Make make) {
      WARPSIDE_UNROLL
      for (int j = 0; j < kVectors; j++) _mm512_store_si512(this->data() + 8 * j, __m512i(make(j)));
    }

    WARPSIDE_INLINE friend void blend(Limbs& limbs, Word mask, const Limbs& other) {
      const ct::Mask<Vector> lanes{broadcast<Vector>(mask)};
      limbs.set_vectors([&](int j) { return ct::select(lanes, other.vector(j), limbs.vector(j)); });
    }
  };

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    Halves<2 * kVectors> t;
    add_product(t, a, b);
    divide_by_r(out, t);
  }

  WARPSIDE_INLINE static void square(Limbs& out, const Limbs& a) { multiply(out, a, a); }

  template <class Element>
  WARPSIDE_OUTLINE static void dot(Limbs& out, const Element* a, const Element* b, int stride, int count) {
    Halves<2 * kVectors> t;
    WARPSIDE_ROLLED
    for (int i = 0; i < count; i++) add_product(t, a[i].limbs, b[i * stride].limbs);
    divide_by_r(out, t);
  }

  WARPSIDE_INLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    out.set_vectors([&](int j) { return a.vector(j) + b.vector(j); });
  }

  WARPSIDE_INLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    out.set_vectors([&](int j) { return a.vector(j) + kAboveEveryFp.vector(j) - b.vector(j); });
  }

  // Replaces the last limb by its product with its weight mod p.
  WARPSIDE_OUTLINE static void reduce(Limbs& sum) {
    constexpr __mmask8 kAllButLast = 0xff ^ (1 << (kLimbs - 1) % 8);
    const auto last = broadcast<Vector>(sum[kLimbs - 1]);
    Halves<kVectors> t;
    WARPSIDE_UNROLL
    for (int j = 0; j < kVectors; j++) t.low[j] = sum.vector(j);
    t.low[kVectors - 1] = Vector(_mm512_maskz_mov_epi64(kAllButLast, __m512i(t.low[kVectors - 1])));
    add_row(t, kLastWeight, last);
    carry_into(sum, columns_of(t).data());
  }

  // Two rows of Montgomery's reduction take x 2^100 to below 2p.
  WARPSIDE_OUTLINE static void canonicalize(Limbs& element) {
    multiply(element, element, kTwoRowsTimesR);
    element = Scalar::divided_by_radix(Scalar::divided_by_radix(element));
    const Limbs less = Scalar::minus_modulus(element);
    blend(element, ~ct::has_bit(less[kLimbs - 1], 63).bits, less);
  }

  WARPSIDE_INLINE static bool any(Word mask) { return mask != 0; }

 private:
  using Scalar = fp50::Arithmetic<Field, Limbs, kLimbs>;
  template <int N>
  using Vectors = std::array<Vector, N>;

  // Sums of the low and of the high halves of limb products. The multiplier cuts them at bit 52, so the high
  // ones count four times in the column above.
  template <int N>
  struct Halves {
    Vectors<N> low{};
    Vectors<N> high{};

    WARPSIDE_INLINE void operator+=(const Halves& other) {
      WARPSIDE_UNROLL
      for (int j = 0; j < N; j++) {
        low[j] += other.low[j];
        high[j] += other.high[j];
      }
    }
  };

  // A product starts this many lanes up, so that its high half starts a vector.
  static constexpr int kOffset = 8 * kVectors - kLimbs;

  static constexpr Limbs kAboveEveryFp =
      Scalar::multiple_with_large_limbs((1ULL << kLimbBits) + (1 << 14), 1ULL << (kLimbBits - 8));
  static constexpr Limbs kLastWeight = Scalar::power_of_two(kLimbBits * (kLimbs - 1));
  static constexpr Limbs kTwoRowsTimesR = Scalar::power_of_two(kLimbBits * (kLimbs + 2));
  static constexpr std::array<Limbs, kLimbs> kWeightsOverR = Scalar::inverse_weights();

  // Vector j of the number whose N vectors are part(0), part(1), ..., once that has moved up by Lanes.
  template <int Lanes, int N, class Part>
  WARPSIDE_INLINE static Vector moved_up(int j, Part part) {
    const Vector own = j < N ? part(j) : Vector{};
    if constexpr (Lanes == 0) {
      return own;
    } else {
      const Vector below = j > 0 ? part(j - 1) : Vector{};
      return Vector(_mm512_maskz_alignr_epi64(0xff, __m512i(own), __m512i(below), 8 - Lanes));
    }
  }

  // The rows of a b that start at lane Lane of a vector.
  template <int Lane>
  WARPSIDE_INLINE static void add_rows(Halves<2 * kVectors>& t, const Limbs& a, const Limbs& b) {
    constexpr int kLength = (Lane + kLimbs + 7) / 8;
    Vectors<kLength> moved;
    WARPSIDE_UNROLL
    for (int j = 0; j < kLength; j++)
      moved[j] = moved_up<Lane, kVectors>(j, [&](int k) { return a.vector(k); });
    WARPSIDE_UNROLL
    for (int first = Lane < kOffset ? 1 : 0; first < kVectors; first++) {
      const auto factor = broadcast<Vector>(b[8 * first + Lane - kOffset]);
      WARPSIDE_UNROLL
      for (int j = 0; j < kLength; j++) {
        t.low[first + j] = M::add_low(t.low[first + j], moved[j], factor);
        t.high[first + j] = M::add_high(t.high[first + j], moved[j], factor);
      }
    }
  }

  WARPSIDE_INLINE static void add_product(Halves<2 * kVectors>& t, const Limbs& a, const Limbs& b) {
    [&]<int... Lane>(std::integer_sequence<int, Lane...> /*lanes*/) __attribute__((always_inline)) {
      (add_rows<Lane>(t, a, b), ...);
    }
    (std::make_integer_sequence<int, 8>{});
  }

  WARPSIDE_INLINE static void add_row(Halves<kVectors>& t, const Limbs& a, Vector factor) {
    WARPSIDE_UNROLL
    for (int j = 0; j < kVectors; j++) {
      t.low[j] = M::add_low(t.low[j], a.vector(j), factor);
      t.high[j] = M::add_high(t.high[j], a.vector(j), factor);
    }
  }

  template <int N>
  WARPSIDE_INLINE static Vectors<N> columns_of(const Halves<N>& t) {
    Vectors<N> columns;
    WARPSIDE_UNROLL
    for (int j = 0; j < N; j++)
      columns[j] = t.low[j] + moved_up<1, N>(j, [&](int k) { return t.high[k] << 2; });
    return columns;
  }

  // Vector j of what the first kVectors of `columns` carry to the columns above them.
  WARPSIDE_INLINE static Vector carries(int j, const Vector* columns) {
    return moved_up<1, kVectors>(j, [&](int k) { return columns[k] >> kLimbBits; });
  }

  WARPSIDE_INLINE static void carry_into(Limbs& out, const Vector* columns) {
    out.set_vectors([&](int j) { return (columns[j] & fp50::kLimbMask) + carries(j, columns); });
  }

  // Requires t < R^2 / 512, with columns below 2^63.
  WARPSIDE_INLINE static void divide_by_r(Limbs& out, const Halves<2 * kVectors>& t) {
    const auto columns = columns_of(t);
    Limbs low_half;
    carry_into(low_half, columns.data());

    // Few vectors are too few sums to keep the multiplier busy, so their rows take turns on three sets.
    constexpr int kSets = kVectors <= 3 ? 3 : 1;
    std::array<Halves<kVectors>, kSets> sums;
    WARPSIDE_UNROLL
    for (int j = 0; j < kVectors; j++) sums[0].low[j] = columns[kVectors + j];
    sums[0].low[0] += carries(kVectors, columns.data());
    WARPSIDE_UNROLL
    for (int i = 0; i < kLimbs; i++)
      add_row(sums[i % kSets], kWeightsOverR[i], broadcast<Vector>(low_half[kOffset + i]));
    WARPSIDE_UNROLL
    for (int set = 1; set < kSets; set++) sums[0] += sums[set];
    carry_into(out, columns_of(sums[0]).data());
  }
};

}  // namespace warpside
