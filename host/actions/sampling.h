// Uniform private keys, in constant time.
#pragma once

#include <cstdint>
#include <span>

#include "host/actions/keys.h"

namespace warpside {

// The number of integer vectors of this size whose absolute values sum to at most `bound`.
uint64_t count_vectors(int size, int bound);

// Writes the vector with the given secret rank among those, in the form of Exponents.
void unrank_vector(uint64_t rank, int bound, std::span<uint8_t> vector);

// Draws each group's rank from the seed, within 2^-192 of uniformly. There is no rejection.
void sample_exponents(const Plan& plan, const Seed& seed, Exponents& exponents);

}  // namespace warpside
