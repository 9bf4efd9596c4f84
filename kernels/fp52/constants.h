// Tables of a field's constants, in Count limbs of 52 bits, each in every lane of a T.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "kernels/common/radix.h"
#include "kernels/fp52/product.h"

namespace warpside::fp52 {

template <class T>
constexpr T in_every_lane(uint64_t limb) {
  if constexpr (kLanes<T> == 1) {
    return static_cast<T>(limb);
  } else {
    return T{} + static_cast<std::remove_cvref_t<decltype(T{}[0])>>(limb);
  }
}

template <class T, size_t Count>
constexpr std::array<T, Count> in_every_lane(const std::array<uint64_t, Count>& limbs) {
  return [&]<size_t... I>(std::index_sequence<I...> /*limbs*/) {
    return std::array<T, Count>{in_every_lane<T>(limbs[I])...};
  }
  (std::make_index_sequence<Count>{});
}

// 2^-52 mod p, by halving 1.
template <class Field, int Count>
constexpr std::array<uint64_t, Count> inverse_of_radix() {
  const auto p = modulus_limbs<Field, kLimbBits, Count>();
  std::array<uint64_t, Count> x{1};
  for (int step = 0; step < kLimbBits; step++) {
    const uint64_t is_odd = x[0] & 1;
    uint64_t sum = 0;
    for (int i = 0; i < Count; i++) {
      sum = x[i] + is_odd * p[i] + (sum >> kLimbBits);
      if (i > 0) x[i - 1] |= (sum & 1) << (kLimbBits - 1);
      x[i] = (sum & kLimbMask) >> 1;
    }
  }
  return x;
}

// As columns, for R = 2^(52 Count).
template <class Field, int Count>
WARPSIDE_INLINE constexpr std::array<uint64_t, 2 * Count> eighth_of_r_times_p() {
  const auto p = modulus_limbs<Field, kLimbBits, Count>();
  std::array<uint64_t, 2 * Count> columns{};
  for (int i = 0; i < Count; i++) {
    columns[Count + i - 1] += (p[i] % 8) << (kLimbBits - 3);
    columns[Count + i] = p[i] / 8;
  }
  return columns;
}

template <class T, class Field, int Count, int Times>
WARPSIDE_CONSTANT std::array<T, Count> kMultiple =
    in_every_lane<T>(modulus_limbs<Field, kLimbBits, Count>(Times));

template <class T, class Field, int Count>
WARPSIDE_CONSTANT std::array<T, Count> kFold = in_every_lane<T>(inverse_of_radix<Field, Count>());

}  // namespace warpside::fp52
