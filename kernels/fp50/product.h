// Products of two integers of Count limbs of 50 bits, which lie across the lanes of AVX-512 IFMA vectors.
// No carry runs further than one limb, so limbs may exceed 50 bits: the multiplier reads 52.
#pragma once

#include <immintrin.h>

#include <array>

#include "kernels/fp50/limbwise.h"
#include "kernels/fp_cpu/ifma.h"

namespace warpside::fp50 {

using Vector = IfmaMultiplier::Word;

// Vector j of the number whose N vectors are part(0), part(1), ..., once that has moved up by Lanes.
template <int Lanes, int N, class Part>
WARPSIDE_INLINE Vector moved_up(int j, Part part) {
  const Vector own = j < N ? part(j) : Vector{};
  if constexpr (Lanes == 0) {
    return own;
  } else {
    const Vector below = j > 0 ? part(j - 1) : Vector{};
    return Vector(_mm512_maskz_alignr_epi64(0xff, __m512i(own), __m512i(below), 8 - Lanes));
  }
}

// The lanes past Count are zero.
template <int Count>
struct alignas(Vector) Limbs : std::array<Word, (Count + 7) / 8 * 8> {
  static constexpr int kVectors = (Count + 7) / 8;

  [[nodiscard]] WARPSIDE_INLINE Vector vector(int j) const {
    return Vector(_mm512_load_si512(this->data() + 8 * j));
  }

  template <class Make>
  WARPSIDE_INLINE void set_vectors(Make make) {
    WARPSIDE_UNROLL
    for (int j = 0; j < kVectors; j++) _mm512_store_si512(this->data() + 8 * j, __m512i(make(j)));
  }

  // Sets each limb to the low 50 bits of its column, plus the rest of the column below. Returns the rest of
  // the last lane's column, in the first lane. The columns must not come from these limbs.
  template <class Column>
  WARPSIDE_INLINE Vector set_carried(Column column) {
    const auto carries = [&](int j) {
      return moved_up<1, kVectors>(j, [&](int k) { return column(k) >> kLimbBits; });
    };
    set_vectors([&](int j) { return (column(j) & kLimbMask) + carries(j); });
    return carries(kVectors);
  }

  WARPSIDE_INLINE friend void blend(Limbs& limbs, Word mask, const Limbs& other) {
    const ct::Mask<Vector> lanes{broadcast<Vector>(mask)};
    limbs.set_vectors([&](int j) { return ct::select(lanes, other.vector(j), limbs.vector(j)); });
  }
};

// Sums of the halves of limb products. The multiplier cuts those at bit 52, so a high half counts four
// times in the column above its low one.
template <int Vectors>
struct Halves {
  std::array<Vector, Vectors> low{};
  std::array<Vector, Vectors> high{};

  WARPSIDE_INLINE void add_halves(const Halves& other) {
    WARPSIDE_UNROLL
    for (int j = 0; j < Vectors; j++) {
      low[j] += other.low[j];
      high[j] += other.high[j];
    }
  }
};

// A sum of integers times single limbs. Both halves of a limb product lie in one lane.
template <int Count>
struct Combination : Halves<Limbs<Count>::kVectors> {
  static constexpr int kVectors = Limbs<Count>::kVectors;

  WARPSIDE_INLINE void add(const Limbs<Count>& a, Word limb) {
    WARPSIDE_UNROLL
    for (int j = 0; j < kVectors; j++) {
      this->low[j] = IfmaMultiplier::add_low(this->low[j], a.vector(j), broadcast<Vector>(limb));
      this->high[j] = IfmaMultiplier::add_high(this->high[j], a.vector(j), broadcast<Vector>(limb));
    }
  }

  [[nodiscard]] WARPSIDE_INLINE Vector columns(int j) const {
    return this->low[j] + moved_up<1, kVectors>(j, [&](int k) { return this->high[k] << 2; });
  }
};

// A sum of products of integers. Each half of a limb product lies in the lane of its column.
template <int Count>
struct Products : Halves<2 * Limbs<Count>::kVectors> {
  static constexpr int kVectors = Limbs<Count>::kVectors;
  // The lane of the first column, such that column Count starts a vector.
  static constexpr int kFirstLane = 8 * kVectors - Count;

  WARPSIDE_INLINE void add(const Limbs<Count>& a, const Limbs<Count>& b) {
    if constexpr (kVectors <= 6) {
      add_rows<0, 0, 2 * kVectors>(a, b);
    } else {  // The registers hold only half of the sums.
      add_rows<0, 0, kVectors>(a, b);
      add_rows<0, kVectors, 2 * kVectors>(a, b);
    }
  }

  [[nodiscard]] WARPSIDE_INLINE Vector columns(int j) const { return this->low[j] + (this->high[j] << 2); }

 private:
  // Adds the rows of halves that start at lane Lane of any vector, and then those of the later lanes, to the
  // sums [First, End).
  template <int Lane, int First, int End>
  WARPSIDE_INLINE void add_rows(const Limbs<Count>& a, const Limbs<Count>& b) {
    WARPSIDE_UNROLL
    for (int j = 0; j < (Lane + Count + 7) / 8; j++) {
      const Vector moved = moved_up<Lane, kVectors>(j, [&](int k) { return a.vector(k); });
      WARPSIDE_UNROLL
      for (int k = j; k <= j + kVectors; k++) {
        if (k < First || k >= End) continue;
        const int row = 8 * (k - j) + Lane - kFirstLane;
        if (0 <= row && row < Count)
          this->low[k] = IfmaMultiplier::add_low(this->low[k], moved, broadcast<Vector>(b[row]));
        if (0 < row && row <= Count)
          this->high[k] = IfmaMultiplier::add_high(this->high[k], moved, broadcast<Vector>(b[row - 1]));
      }
    }
    if constexpr (Lane < 7) add_rows<Lane + 1, First, End>(a, b);
  }
};

}  // namespace warpside::fp50
