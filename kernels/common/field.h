// Where a kernel finds its prime. A Field is one of two things:
//
//   fixed      It has kModulus and kEncodedOne, and its constants are compiled in. Chains use these.
//   a Width    It stands for any prime that fits. Whoever calls a kernel first makes one of them current.
//
// Both have kBits, the most bits of p, and kWords, the 32-bit words of an element.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/attributes.h"
#include "params/modulus.h"

namespace warpside {

template <int Bits>
struct Width {
  static constexpr int kBits = Bits - 1;
  static constexpr int kWords = Bits / 32;
  static constexpr int kPrimes = most_primes(Bits);
};

using Widths = FieldList<Width<kWidths[0]>, Width<kWidths[1]>, Width<kWidths[2]>, Width<kWidths[3]>>;

template <class Field>
concept Fixed = requires {
  Field::kModulus;
};

template <Fixed Field>
WARPSIDE_ALSO_ON_HOST constexpr Modulus fixed_modulus() {
  constexpr auto kWords = Field::kModulus;
  constexpr auto kOne = Field::kEncodedOne;
  Modulus modulus{Field::kBits, {}, {}};
  for (int i = 0; i < Field::kWords; i++) {
    modulus.words[i] = kWords[i];
    modulus.encoded_one[i] = kOne[i];
  }
  return modulus;
}

template <class T, Fixed Field>
WARPSIDE_CONSTANT T kOfFixedField = T(fixed_modulus<Field>());

// A prime, with the constants that a back end derives from it.
template <class Constants>
struct PreparedModulus {
  WARPSIDE_ALSO_ON_HOST explicit PreparedModulus(const Modulus& p) : modulus(p), constants(p) {}

  Modulus modulus;
  alignas(16) alignas(Constants) Constants constants;
};

// The current PreparedModulus. It is public, and so is all that is derived from it.
#ifdef __CUDACC__
// Each block copies it to the start of its shared memory. See fp_ptx/modulus_layout.h.
extern __shared__ uint4 shared_vectors[];
WARPSIDE_INLINE const void* current_modulus() { return shared_vectors; }
#else
WARPSIDE_THREAD_LOCAL const void* modulus_of_thread = nullptr;
WARPSIDE_INLINE const void* current_modulus() { return modulus_of_thread; }
#endif

template <class Field>
WARPSIDE_INLINE const Modulus& modulus_of() {
  if constexpr (Fixed<Field>) {
    return kOfFixedField<Modulus, Field>;
  } else {
    return *static_cast<const Modulus*>(current_modulus());
  }
}

template <class Constants, class Field>
WARPSIDE_INLINE const Constants& constants_of() {
  if constexpr (Fixed<Field>) {
    return kOfFixedField<Constants, Field>;
  } else {
    return static_cast<const PreparedModulus<Constants>*>(current_modulus())->constants;
  }
}

}  // namespace warpside
