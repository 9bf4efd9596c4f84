// The parameter sets. None is a default: every request names one.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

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
};

// The sets of this build.
std::vector<SetInfo> list_sets();

}  // namespace warpside
