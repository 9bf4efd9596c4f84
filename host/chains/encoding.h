// Degrees, scalars and elements of F_p^2, as callers give them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "params/chain_field.h"
#include "warpside/bytes.h"
#include "warpside/status.h"

namespace warpside {

// From a product such as 3^73*5^45, or a single number, which must exceed 1. It must divide p + 1, or in a
// field with large primes, either that or (p - 1) / 2.
Status parse_degree(const ChainFieldData& field, std::string_view text, DegreeExponents& exponents);
std::string degree_text(const ChainFieldData& field, const DegreeExponents& exponents);

// The rest take constant time, but for saying whether the input was well formed.

// Little-endian, and below the bound.
Status decode_scalar(std::span<const uint8_t> bytes, const Number& bound, Number& scalar);
// A scalar of `bits` bits, modulo a public number of under 768.
Number residue(const Number& scalar, int bits, const Number& modulus);

// Requires 2 * field.bytes() bytes. Returns whether both parts are below p, or else, if that is allowed,
// whether it is the identity, of which every bit is set.
bool decode_element(const ChainFieldData& field, std::span<const uint8_t> bytes, bool may_be_identity,
                    Element& element);
void append_element(const ChainFieldData& field, const Element& element, SecretBytes& bytes);
Bytes encode_basis(const ChainFieldData& field, const BasisElements& basis);

}  // namespace warpside
