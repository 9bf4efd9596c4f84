// The public data that drives the kernels: a field's primes, a key space and the order of the work.
// It is flat, so that one copy puts it on a GPU.
#pragma once

#include <array>
#include <cstdint>

#include "params/modulus.h"

namespace warpside {

inline constexpr int kMaxPrimes = most_primes(kWidths.back());  // odd primes that divide p + 1
inline constexpr int kMaxRounds = 128;                          // distinct rounds of a plan
inline constexpr int kMaxSteps = 4096;                          // steps in all of them
inline constexpr int kMaxImages = 10;  // points that one isogeny maps, which bounds a strategy's stack
inline constexpr int kShapes = 4;
inline constexpr int kMaxBound = 127;
inline constexpr int kLargestDegreeInGroup = 4095;  // of several primes: see kernels/isogeny/coin.h

struct Prime {
  uint16_t degree;
  uint16_t log2_degree;  // in 256ths of a bit, rounded down
  // A differential addition chain from (1, 2, 3) to `degree`. Bit i tells whether step i takes
  // (a, b, c) to (a, c, a + c) rather than to (b, c, b + c).
  uint32_t chain;
  uint8_t chain_length;
};

// How an isogeny is computed: square-root Velu over `babies` times `giants` pairs of points, the
// giants taken `chunk` at a time, as sqrt_velu.h describes. With no babies it is plain Velu.
struct IsogenyShape {
  uint16_t babies;
  uint16_t chunk;
  uint16_t giants;
  bool by_tree;  // a scaled remainder tree evaluates at the babies, rather than a table of powers
};

// Consecutive primes that share a bound on the sum of their |exponents|.
struct Group {
  uint16_t first;
  uint16_t size;
  uint8_t bound;
  // By the number of points mapped; the last serves any more. Each back end fills these in for its own costs.
  std::array<IsogenyShape, kShapes> shapes;
};

// One step for each of the groups steps[first .. first + size) that is still owed. If more than
// `width` are, they are dealt in turn into SIMBA batches, and the strategy must be
// multiplication-based.
struct Round {
  uint16_t first;
  uint16_t size;
  uint16_t width;
};

// Validation asks for a point that p + 1 kills, and whose order has factors among the primes from
// `first_prime` on whose logarithms sum to `log2_order`. For a proof, that exceeds the logarithm of 4
// sqrt(p). If it is zero, p + 1 must instead kill `max_rounds` random points: see
// kernels/isogeny/validation.h.
struct ValidationPlan {
  int first_prime;
  int log2_order;  // in 256ths of a bit, rounded up
  int max_rounds;  // after which a verdict is missing, or wrong, with a chance below 2^-128

  [[nodiscard]] constexpr bool is_proof() const { return log2_order > 0; }
};

// The search for points whose orders have every prime with a bound. All those lie below index `end`,
// which is zero unless the action is derandomized. A candidate is first tried on those below `screened`.
struct SearchPlan {
  int screened;
  int end;
  int max_rounds;  // likewise
};

enum class Variant : uint8_t {
  kSigned,     // two points, and dummy steps up to the bound
  kPositive,   // one point, no negative exponents, and dummy steps
  kDummyFree,  // two points; each exponent has its bound's parity, and spare steps cancel in pairs
};

struct Plan {
  int field;  // an index into the catalog's fields
  int width;  // an index into the widths of kernels
  Modulus modulus;
  int twos;  // p + 1 is 2 to this power, times the primes
  int prime_count;
  int group_count;
  int round_count;  // The last round names every group with a bound, and repeats while anything is owed.
  Variant variant;
  ValidationPlan validation;
  SearchPlan search;
  std::array<Prime, kMaxPrimes> primes;  // ascending
  std::array<Group, kMaxPrimes> groups;
  std::array<Round, kMaxRounds> rounds;
  std::array<uint16_t, kMaxSteps> steps;
  // The strategy of a round is a binary tree over its steps. This is the depth of the node that parts
  // each step from the one before: a run of steps splits at the first of its least depths. Equal
  // depths make a multiplication-based strategy.
  std::array<uint16_t, kMaxSteps> depths;

  [[nodiscard]] constexpr bool is_derandomized() const { return search.end > 0; }

  // Whether the first point of an action is enough to validate its curve. See kernels/isogeny/validation.h.
  [[nodiscard]] constexpr bool validates_in_first_round() const {
    return !validation.is_proof() && modulus.bits >= 267;
  }
};

}  // namespace warpside
