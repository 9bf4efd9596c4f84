// The parameter sets. None is a default: every request names one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "warpside/bytes.h"

namespace warpside {

struct SetInfo {
  std::string name;
  int prime_bits;
  size_t primes;  // the length of an exponent vector
  size_t private_key_bytes;
  size_t public_key_bytes;  // of shared secrets and of all curves too
  double log2_keys;
  std::string compatible_with;
  std::string security;  // where the set stands against quantum attacks
  // A curve y^2 = x^3 + Ax^2 + x is little-endian: A itself if this is set, and otherwise
  // A * 2^(8 * public_key_bytes) mod p.
  bool has_plain_curves = false;
  Bytes p{};                           // little-endian, in public_key_bytes bytes
  std::vector<uint32_t> odd_primes{};  // of p + 1, ascending
  // Runs of consecutive primes. In a private key, the |exponents| of a run sum to its bound at most.
  std::vector<uint32_t> group_sizes{};
  std::vector<uint32_t> group_bounds{};
};

// The sets of this build.
std::vector<SetInfo> list_sets();

// A field for isogeny chains. p + 1 is the product of the two degrees.
struct FieldInfo {
  std::string name;
  int prime_bits;
  size_t element_bytes;     // the real part and then the imaginary one, each little-endian
  size_t compressed_bytes;  // zero if the field has no compression
  std::string even_degree;
  std::string odd_degree;
  // Of the points of those orders on the curve A = 6.
  Bytes even_basis;
  Bytes odd_basis;
};

std::vector<FieldInfo> list_fields();

}  // namespace warpside
