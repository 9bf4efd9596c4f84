// Conversion between limb sizes, for constants and for lanes, and the constants
// that follow from a modulus.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/common/field.h"

namespace warpside {

// Limb `index`, of ToBits bits, of the little-endian integer whose FromBits-bit limbs are `from`.
// Out must have room for both limb sizes.
template <class Out, int ToBits, int FromBits, class In, size_t Count>
WARPSIDE_ALSO_ON_HOST constexpr Out limb_of(const std::array<In, Count>& from, int index) {
  constexpr int kMostOverlaps = (ToBits + FromBits - 1) / FromBits + 1;
  const int start = index * ToBits;
  Out limb{};
  WARPSIDE_UNROLL
  for (int k = 0; k < kMostOverlaps; k++) {
    const int i = start / FromBits + k;
    const int shift = i * FromBits - start;
    if (i >= static_cast<int>(Count) || shift >= ToBits) continue;
    const Out part = from[i];
    limb |= shift < 0 ? part >> -shift : part << shift;
  }
  return limb & (~uint64_t{0} >> (64 - ToBits));
}

// factor * p, in Count limbs of Bits bits. Requires Bits < 64 or factor = 1.
template <int Bits, int Count>
WARPSIDE_ALSO_ON_HOST constexpr std::array<uint64_t, Count> modulus_limbs(const Modulus& p,
                                                                          uint64_t factor = 1) {
  std::array<uint64_t, Count> limbs{};
  uint64_t carry = 0;
  for (int i = 0; i < Count; i++) {
    limbs[i] = factor * limb_of<uint64_t, Bits, 32>(p.words, i) + carry;
    if constexpr (Bits < 64) {
      carry = limbs[i] >> Bits;
      limbs[i] -= carry << Bits;
    }
  }
  return limbs;
}

// How many of the lowest limbs of p + 1 are zero. With any, -1/p is 1 in that radix, and adding q (p + 1)
// and dropping the limb q is a row of Montgomery's reduction that skips those limbs.
WARPSIDE_ALSO_ON_HOST constexpr int zero_limbs(const Modulus& p, int bits) {
  int ones = 0;
  while (ones < p.bits && (p.words[ones / 32] >> (ones % 32) & 1) != 0) ones++;
  return ones / bits;
}

// Those that the compiler knows of.
template <class Field, int Bits>
inline constexpr int kFixedZeroLimbs = 0;
template <Fixed Field, int Bits>
inline constexpr int kFixedZeroLimbs<Field, Bits> = zero_limbs(fixed_modulus<Field>(), Bits);

// What the rows of a reduction multiply by: p + 1 if they skip its zero limbs, or else p.
template <int Bits, int Count>
WARPSIDE_ALSO_ON_HOST constexpr std::array<uint64_t, Count> reducer_limbs(const Modulus& p, bool skips) {
  auto limbs = modulus_limbs<Bits, Count>(p);
  const int zeros = zero_limbs(p, Bits);
  for (int i = 0; skips && i <= zeros; i++) limbs[i] = i < zeros ? 0 : limbs[i] + 1;
  return limbs;
}

// -1/p mod 2^64, by Newton's iteration from the low bits of p. Its own low bits serve every smaller radix.
WARPSIDE_ALSO_ON_HOST constexpr uint64_t minus_inverse_of(uint64_t p) {
  uint64_t inverse = 1;
  for (int bits = 1; bits < 64; bits *= 2) inverse *= 2 - p * inverse;
  return 0 - inverse;
}

// 2^times x mod p. Requires x < p.
template <size_t Words>
WARPSIDE_ALSO_ON_HOST constexpr std::array<uint32_t, Words> doubled_mod_p(const Modulus& p,
                                                                          std::array<uint32_t, Words> x,
                                                                          int times) {
  while (times-- > 0) {
    auto less = x;
    uint64_t carry = 0;
    int64_t borrow = 0;
    for (size_t i = 0; i < Words; i++) {
      carry = 2 * uint64_t{x[i]} + (carry >> 32);
      x[i] = static_cast<uint32_t>(carry);
      borrow = int64_t{x[i]} - p.words[i] + (borrow >> 32);
      less[i] = static_cast<uint32_t>(borrow);
    }
    // The double carries out of the last word only if p fills it.
    if (borrow >= 0 || carry >> 32 != 0) x = less;
  }
  return x;
}

// 2^exponent mod p.
template <size_t Words>
WARPSIDE_ALSO_ON_HOST constexpr std::array<uint32_t, Words> power_of_two(const Modulus& p, int exponent) {
  const int below_p = exponent < p.bits ? exponent : p.bits - 1;
  std::array<uint32_t, Words> words{};
  words[below_p / 32] = uint32_t{1} << below_p % 32;
  return doubled_mod_p(p, words, exponent - below_p);
}

// The same in stages that are short enough for clang's limit on a constant expression, and that all exponents
// share.
template <Fixed Field, int Exponent>
inline constexpr std::array<uint32_t, Field::kWords> kPowerOfTwo = [] {
  if constexpr (Exponent < Field::kBits) {
    return power_of_two<Field::kWords>(fixed_modulus<Field>(), Exponent);
  } else {
    constexpr int kStage = 128;
    constexpr int kEarlier = Exponent - 1 - (Exponent - Field::kBits) % kStage;
    return doubled_mod_p(fixed_modulus<Field>(), kPowerOfTwo<Field, kEarlier>, Exponent - kEarlier);
  }
}();

}  // namespace warpside
