// Private keys and exponent vectors as bytes. All of it takes constant time, and reveals no
// more than whether the input is well formed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "params/catalog.h"
#include "warpside/bytes.h"
#include "warpside/status.h"

namespace warpside {

// As in an ActionJob: absolute values, with kSignBit set on the negative ones.
using Exponents = std::array<uint8_t, kMaxPrimes>;
using Seed = std::array<uint32_t, 8>;

// One for each of a plan's groups.
using Bounds = std::vector<uint16_t>;

// A signed byte for each prime, or two little-endian ones.
struct VectorBytes {
  std::span<const uint8_t> bytes;
  bool is_wide = false;

  [[nodiscard]] size_t bytes_each() const { return is_wide ? 2 : 1; }
  [[nodiscard]] bool has_length(int primes) const { return bytes.size() == bytes_each() * primes; }
  // The sum of the absolute values of `count` exponents.
  [[nodiscard]] uint32_t steps_for(int first, int count) const;
};

// A job holds exponents up to kMaxBound, so larger ones take several passes. This is the part of a magnitude,
// or of a bound, that falls to one of them.
uint32_t part_in_pass(uint32_t magnitude, uint32_t pass);

Status check_length(std::string_view what, size_t size, size_t expected);

size_t private_key_bytes(const SetData& set);

// Refuses a key outside the set's key space. Nothing is ever clipped.
Status decode_private_key(const SetData& set, std::span<const uint8_t> key, Exponents& exponents);

// Checks the whole vector, and gives its part for one pass.
Status decode_vector(const Plan& plan, const Bounds& bounds, VectorBytes vector, uint32_t pass,
                     Exponents& exponents);

SecretBytes encode_exponents(const Plan& plan, KeyFormat format, const Exponents& exponents);

Bounds bounds_of(const Plan& plan);

// Whether every byte is zero, which is all that it reveals.
bool is_all_zero(std::span<const uint8_t> bytes);

}  // namespace warpside
