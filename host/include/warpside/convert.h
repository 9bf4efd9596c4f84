// Keys and curves as plain integers, the way Sage and sibc hold them. Each function takes constant
// time, and reports bad input as an item of a request would.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "warpside/bytes.h"
#include "warpside/status.h"

namespace warpside {

struct Converted {
  Status status;
  SecretBytes bytes{};
};

// An exponent vector is one signed byte for each ascending prime.
Converted private_key_to_exponents(std::string_view set, std::span<const uint8_t> key);
Converted private_key_from_exponents(std::string_view set, std::span<const uint8_t> exponents);

// The integer is A of y^2 = x^3 + Ax^2 + x, below p, in as many little-endian bytes as a curve has.
// Neither function validates the curve.
Converted curve_to_integer(std::string_view set, std::span<const uint8_t> curve);
Converted curve_from_integer(std::string_view set, std::span<const uint8_t> integer);

// Draws a private key from a stream of randomness. read(bytes) fills the span with the next bytes, or returns
// false. In the ctidh sets the key equals highctidh's for the same stream, of which this reads as much. The
// time tells how many draws were discarded, and nothing about the key.
Converted private_key_from_stream(std::string_view set, const std::function<bool(std::span<uint8_t>)>& read);

}  // namespace warpside
