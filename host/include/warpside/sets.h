// The parameter sets. None is a default: every request names one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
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
  bool is_loaded = false;  // into this process, rather than built in
};

// The sets that are built in, and then those that have been loaded.
std::vector<SetInfo> list_sets();

// Adds a set to this process, from the JSON that docs/own-sets.md describes. Every function that takes a
// set's name then knows it, and so does every engine that was not given a list of sets. Loading the same set
// again changes nothing. These are thread safe, and throw std::runtime_error with the cause if the set is
// refused.
SetInfo load_set(std::string_view json);
SetInfo load_set_file(const std::string& path);

// A field for isogeny chains. p + 1 is the product of the two degrees, except in a field with large primes,
// where the even one is p + 1 and the odd one is (p - 1) / 2.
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
