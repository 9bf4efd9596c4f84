// Conversion between limb sizes, for constants at compile time and for lanes at run time, and the constants
// that follow from a modulus.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/common/attributes.h"

namespace warpside {

// Limb `index`, of ToBits bits, of the little-endian integer whose FromBits-bit limbs are `from`.
// Out must have room for both limb sizes.
template <class Out, int ToBits, int FromBits, class In, size_t Count>
WARPSIDE_INLINE constexpr Out limb_of(const std::array<In, Count>& from, int index) {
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

// `factor` times the modulus of Field, in Count limbs of Bits bits. Requires Bits < 64 or factor = 1.
template <class Field, int Bits, int Count>
WARPSIDE_INLINE constexpr std::array<uint64_t, Count> modulus_limbs(uint64_t factor = 1) {
  std::array<uint64_t, Count> limbs{};
  uint64_t carry = 0;
  for (int i = 0; i < Count; i++) {
    limbs[i] = factor * limb_of<uint64_t, Bits, 32>(Field::kModulus, i) + carry;
    if constexpr (Bits < 64) {
      carry = limbs[i] >> Bits;
      limbs[i] -= carry << Bits;
    }
  }
  return limbs;
}

// How many of the lowest limbs of p + 1 are zero. With any, -1/p is 1 in that radix, and adding q (p + 1)
// and dropping the limb q is a row of Montgomery's reduction that skips those limbs.
template <class Field>
constexpr int zero_limbs(int bits) {
  int ones = 0;
  while (ones < Field::kBits && (Field::kModulus[ones / 32] >> (ones % 32) & 1) != 0) ones++;
  return ones / bits;
}

// What those rows multiply by: p + 1 from its first nonzero limb on, or else p.
template <class Field, int Bits, int Count>
WARPSIDE_INLINE constexpr std::array<uint64_t, Count> reducer_limbs() {
  auto limbs = modulus_limbs<Field, Bits, Count>();
  if (const int zeros = zero_limbs<Field>(Bits); zeros > 0) limbs[zeros]++;
  return limbs;
}

// -1/p mod 2^64, by Newton's iteration. Its low bits serve every smaller radix.
template <class Field>
WARPSIDE_INLINE constexpr uint64_t minus_inverse() {
  const auto p = limb_of<uint64_t, 64, 32>(Field::kModulus, 0);
  uint64_t inverse = 1;
  for (int bits = 1; bits < 64; bits *= 2) inverse *= 2 - p * inverse;
  return 0 - inverse;
}

// 2^times x mod p. Requires x < p.
template <class Field>
constexpr std::array<uint32_t, Field::kWords> doubled_mod_p(std::array<uint32_t, Field::kWords> x,
                                                            int times) {
  while (times-- > 0) {
    auto less = x;
    uint64_t carry = 0;
    int64_t borrow = 0;
    for (int i = 0; i < Field::kWords; i++) {
      carry = 2 * uint64_t{x[i]} + (carry >> 32);
      x[i] = static_cast<uint32_t>(carry);
      borrow = int64_t{x[i]} - Field::kModulus[i] + (borrow >> 32);
      less[i] = static_cast<uint32_t>(borrow);
    }
    // The double carries out of the last word only if p fills it.
    if (borrow >= 0 || carry >> 32 != 0) x = less;
  }
  return x;
}

// 2^Exponent mod p, in stages that are short enough for clang's limit on a constant expression, and that
// all exponents share.
template <class Field, int Exponent>
inline constexpr std::array<uint32_t, Field::kWords> kPowerOfTwo = [] {
  if constexpr (Exponent < Field::kBits) {
    std::array<uint32_t, Field::kWords> words{};
    words[Exponent / 32] = uint32_t{1} << Exponent % 32;
    return words;
  } else {
    constexpr int kStage = 128;
    constexpr int kEarlier = Exponent - 1 - (Exponent - Field::kBits) % kStage;
    return doubled_mod_p<Field>(kPowerOfTwo<Field, kEarlier>, Exponent - kEarlier);
  }
}();

}  // namespace warpside
