// The public data that drives the kernels: a field's primes, a key space and the order of the work.
// It is flat, so that one copy puts it on a GPU.
#pragma once

#include <array>
#include <cstdint>

namespace warpside {

inline constexpr int kMaxWords = 64;    // 32-bit words of a field element
inline constexpr int kMaxPrimes = 255;  // odd primes that divide p + 1
inline constexpr int kMaxRounds = 64;   // distinct rounds of a plan
inline constexpr int kMaxSteps = 2048;  // steps in all of them
inline constexpr int kMaxBatch = 48;    // steps served from one draw of points
inline constexpr int kMaxImages = 2;    // points that one isogeny maps
inline constexpr int kMaxBound = 127;

struct Prime {
  uint16_t degree;
  uint16_t log2_degree;  // in 256ths of a bit, rounded down
  // A differential addition chain from (1, 2, 3) to `degree`. Bit i tells whether step i takes
  // (a, b, c) to (a, c, a + c) rather than to (b, c, b + c).
  uint32_t chain;
  uint8_t chain_length;
};

// How an isogeny is computed: square-root Velu over `babies` times `giants` pairs of points, the
// giants taken `chunk` at a time, and Velu for the rest of the kernel. With no babies it is all Velu.
struct IsogenyShape {
  uint8_t babies;
  uint8_t chunk;
  uint16_t giants;
};

// Consecutive primes that share a bound on the sum of their |exponents|.
struct Group {
  uint8_t first;
  uint8_t size;
  uint8_t bound;
  // By the number of points mapped. Each back end fills these in for its own costs.
  std::array<IsogenyShape, kMaxImages + 1> shapes;
};

// One step for each of the groups steps[first .. first + size) that is still owed. If more than
// `width` are, they are dealt in turn into SIMBA batches.
struct Round {
  uint16_t first;
  uint8_t size;
  uint8_t width;
};

// Validation proves that a point's order has factors among the primes from `first_prime` on whose
// logarithms sum to `log2_order`, which exceeds that of 4 sqrt(p).
struct ValidationPlan {
  int first_prime;
  int log2_order;  // in 256ths of a bit, rounded up
  int max_rounds;  // after which a verdict is missing with a chance below 2^-128
};

struct Plan {
  int field;  // an index into the list of fields
  int prime_count;
  int group_count;
  int round_count;  // The last round names every group with a bound, and repeats while anything is owed.
  ValidationPlan validation;
  std::array<Prime, kMaxPrimes> primes;  // ascending
  std::array<Group, kMaxPrimes> groups;
  std::array<Round, kMaxRounds> rounds;
  std::array<uint8_t, kMaxSteps> steps;
};

}  // namespace warpside
