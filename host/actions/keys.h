// Private keys, exponent vectors and curves as bytes. All of it takes constant time, and reveals no
// more than whether the input is well formed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "params/catalog.h"
#include "warpside/bytes.h"
#include "warpside/status.h"

namespace warpside {

// As in an ActionJob: absolute values, with kSignBit set on the negative ones.
using Exponents = std::array<uint8_t, kMaxPrimes>;
using Seed = std::array<uint32_t, 8>;

size_t private_key_bytes(const SetData& set);

// Refuses a key outside the set's key space. Nothing is ever clipped.
Status decode_private_key(const SetData& set, std::span<const uint8_t> key, Exponents& exponents);

// One signed byte for each prime, with one bound for each of the plan's groups.
Status decode_vector(const Plan& plan, std::span<const uint8_t> bounds, std::span<const uint8_t> vector,
                     Exponents& exponents);

SecretBytes encode_exponents(const Plan& plan, KeyFormat format, const Exponents& exponents);

// The bound of each of the plan's groups.
Bytes bounds_of(const Plan& plan);

// Whether every byte is zero, which is all that it reveals.
bool is_all_zero(std::span<const uint8_t> bytes);

// Checks the length, and that the little-endian value is below p.
Status check_encoding(const FieldData& field, std::span<const uint8_t> curve);

}  // namespace warpside
