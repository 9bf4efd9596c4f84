// The constants of a prime, in limbs of 52 bits, each in every lane of a Word or a Factor.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/common/radix.h"
#include "kernels/fp52/product.h"

namespace warpside::fp52 {

template <class T>
WARPSIDE_ALSO_ON_HOST constexpr T in_every_lane(uint64_t limb) {
  if constexpr (kLanes<T> == 1) {
    return static_cast<T>(limb);
  } else {
    return T{} + static_cast<std::remove_cvref_t<decltype(T{}[0])>>(limb);
  }
}

template <class T, size_t Count>
WARPSIDE_ALSO_ON_HOST constexpr std::array<T, Count> in_every_lane(const std::array<uint64_t, Count>& limbs) {
  std::array<T, Count> spread{};
  for (size_t i = 0; i < Count; i++) spread[i] = in_every_lane<T>(limbs[i]);
  return spread;
}

// x / 2^52 mod p, by halving.
template <size_t Count>
WARPSIDE_ALSO_ON_HOST constexpr std::array<uint64_t, Count> over_radix(const Modulus& modulus,
                                                                       std::array<uint64_t, Count> x) {
  const auto p = modulus_limbs<kLimbBits, Count>(modulus);
  for (int step = 0; step < kLimbBits; step++) {
    const uint64_t is_odd = x[0] & 1;
    uint64_t sum = 0;
    for (size_t i = 0; i < Count; i++) {
      sum = x[i] + is_odd * p[i] + (sum >> kLimbBits);
      if (i > 0) x[i - 1] |= (sum & 1) << (kLimbBits - 1);
      x[i] = (sum & kLimbMask) >> 1;
    }
  }
  return x;
}

// As columns, for R = 2^(52 Count).
template <Fixed Field, int Count>
WARPSIDE_INLINE constexpr std::array<uint64_t, 2 * Count> eighth_of_r_times_p() {
  const auto p = modulus_limbs<kLimbBits, Count>(fixed_modulus<Field>());
  std::array<uint64_t, 2 * Count> columns{};
  for (int i = 0; i < Count; i++) {
    columns[Count + i - 1] += (p[i] % 8) << (kLimbBits - 3);
    columns[Count + i] = p[i] / 8;
  }
  return columns;
}

// For Tiles tiles of Tile limbs, and folds that move a column up by as many as Reach places.
template <class Word, class Factor, int Tiles, int Tile, int Reach>
struct Constants {
  static constexpr int kLimbs = Tiles * Tile;

  WARPSIDE_ALSO_ON_HOST constexpr explicit Constants(const Modulus& p)
      : zero_tiles(Tiles > 1 ? (zero_limbs(p, kLimbBits) - Reach) / Tile : 0),
        minus_inverse(
            in_every_lane<Factor>(minus_inverse_of(limb_of<uint64_t, 64, 32>(p.words, 0)) & kLimbMask)),
        reducer(in_every_lane<Factor>(reducer_limbs<kLimbBits, kLimbs>(p, zero_tiles > 0))) {
    std::array<uint64_t, kLimbs> weight{1};
    for (auto& fold : folds) fold = in_every_lane<Factor>(weight = over_radix(p, weight));
    for (int k = 0; k < 3; k++)
      multiples[k] = in_every_lane<Word>(modulus_limbs<kLimbBits, kLimbs>(p, 1 << k));
  }

  int zero_tiles;  // at the low end of p + 1 and of every fold
  Factor minus_inverse;
  alignas(16) alignas(Factor) std::array<std::array<Factor, kLimbs>, Reach> folds{};  // 2^(-52 (i + 1)) mod p
  std::array<Factor, kLimbs> reducer;                   // p + 1 if there are zero tiles, or else p
  std::array<std::array<Word, kLimbs>, 3> multiples{};  // p, 2p and 4p
};

}  // namespace warpside::fp52
