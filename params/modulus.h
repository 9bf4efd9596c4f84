// A prime p as data, and the widths for which the kernels of actions are compiled.
#pragma once

#include <array>
#include <cstdint>

namespace warpside {

// In bits. A prime runs on the first that has room for a little more than 2p: the width's top word must be
// below this limit.
inline constexpr std::array kWidths{512, 1024, 2048, 4096};
inline constexpr uint32_t kTopWordLimit = 0x7fff0000;

// No product of more distinct odd primes fits this width.
constexpr int most_primes(int width) { return width / 10 + 32; }

inline constexpr int kMaxWords = kWidths.back() / 32;

// Integers are little-endian, with zeros beyond their length.
struct Modulus {
  int bits;
  std::array<uint32_t, kMaxWords> words;
  std::array<uint32_t, kMaxWords> encoded_one;  // what 1 is in a public key: 2^(8 * its bytes) mod p

  bool operator==(const Modulus&) const = default;
};

// The types of the fields for which kernels are compiled.
template <class... Fields>
struct FieldList {};

}  // namespace warpside
