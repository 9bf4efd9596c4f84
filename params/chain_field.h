// The public data of a field for isogeny chains: F_p^2, where p + 1 is a product of small primes.
// tools/embed_chain_fields.py writes it. The plan is flat, so that one copy puts it on a GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "params/plan.h"

namespace warpside {

inline constexpr int kMaxChainWords = 24;
inline constexpr int kMaxChainSteps = 255;  // of one strategy

// The primes of a field are numbered: first 2, 3, 5 and 7, and then any large ones, in ascending order. No
// degree has a large prime twice.
inline constexpr int kChainPrimes = 4;
inline constexpr int kMaxLargePrimes = 32;

constexpr int chain_prime(int index, std::span<const uint32_t> large = {}) {
  if (index >= kChainPrimes && !large.empty()) return static_cast<int>(large[index - kChainPrimes]);
  return index == 0 ? 2 : 2 * index + 1;
}

// Of a degree, by the number of the prime.
using DegreeExponents = std::array<uint16_t, kChainPrimes + kMaxLargePrimes>;

constexpr bool divides(const DegreeExponents& a, const DegreeExponents& b) {
  for (size_t k = 0; k < a.size(); k++) {
    if (a[k] > b[k]) return false;
  }
  return true;
}

// The most points that a strategy may keep during a step of large degree.
inline constexpr int kMaxPointsKeptInLargeStep = 4;

// The two torsions of a field that compresses, in which p + 1 = 2^e2 3^e3: E[2^e2] and E[3^e3]. A walk has
// its kernel in one of them, and the image of the other's basis is compressed.
enum class Torsion : uint8_t { kEven, kOdd };

constexpr int prime_of(Torsion torsion) { return torsion == Torsion::kEven ? 2 : 3; }
constexpr Torsion other_than(Torsion torsion) {
  return torsion == Torsion::kEven ? Torsion::kOdd : Torsion::kEven;
}

// Its place in an array with an entry for each chain_prime().
constexpr int prime_index(Torsion torsion) { return torsion == Torsion::kEven ? 0 : 1; }

// Places in a basis: P, Q and P - Q on a walk's domain, or U, V and U - V on its codomain.
inline constexpr int kP = 0;
inline constexpr int kQ = 1;
inline constexpr int kU = 0;
inline constexpr int kV = 1;
inline constexpr int kDifference = 2;

// Integers in little-endian words: a number, the real and imaginary parts of an element, and the
// abscissas of P, Q and P - Q.
using Number = std::array<uint32_t, kMaxChainWords>;
using Element = std::array<Number, 2>;
using BasisElements = std::array<Element, 3>;

// A step is named by its degree up to 7, and those of the large primes by the numbers from this one on.
inline constexpr int kFirstLargeStep = 8;

constexpr int prime_of_step(int step) {
  if (step >= kFirstLargeStep) return step - kFirstLargeStep + kChainPrimes;
  return step == 4 ? 0 : step / 2;
}

// A strategy, with the name of each step, and depths as in Plan.
struct Steps {
  int size;
  std::array<uint8_t, kMaxChainSteps> degrees;
  std::array<uint8_t, kMaxChainSteps> depths;
};

// The points of the curve A = 6 whose orders are powers of one prime.
struct TorsionPlan {
  int exponent;
  Steps steps;  // of degree 4, for the prime 2
  BasisElements basis;
  Element prime_order_point;  // the abscissa of a multiple of Q
};

// Offsets are into the field's tables, whose elements take two times the field's words.
struct PairingPlan {
  int window;  // digits that a step of a logarithm finds
  Steps steps;
  std::array<uint32_t, 2> lines;  // of Miller's loop, at kP and kQ
  uint32_t powers;                // of the base of the logarithms
};

// One of the two degrees for which the curve A = 6 has a fixed basis. The even one is the power of 2 in p +
// 1, and the odd one is the rest. In a field with large primes, they are p + 1 and (p - 1) / 2 instead, and
// the points of the odd one lie on the twist.
struct SidePlan {
  DegreeExponents exponents;
  BasisElements basis;
};

// The costs are in multiplications of F_p.
struct LargeStep {
  IsogenyShape shape;
  uint32_t cost;
  uint32_t cost_of_image;
};

struct ChainPlan {
  int field;
  std::array<TorsionPlan, kChainPrimes> torsion;
  Steps odd_steps;                      // for all the odd primes together
  std::array<PairingPlan, 2> pairings;  // if the field compresses
  std::array<SidePlan, 2> sides;        // the even one first

  // Only in a field with large primes. Of `torsion`, such a field has nothing but the exponent and the steps
  // of 2.
  Steps twist_steps;
  std::array<LargeStep, kMaxLargePrimes> large_steps;
  Element root_of_unity;  // whose order is the power of 2 in p + 1

  [[nodiscard]] constexpr const SidePlan& side_of(const DegreeExponents& degree) const {
    return sides[divides(degree, sides[0].exponents) ? 0 : 1];
  }

  [[nodiscard]] constexpr int exponent_of(Torsion which) const {
    return torsion[prime_index(which)].exponent;
  }
  [[nodiscard]] constexpr const PairingPlan& pairing_on(Torsion which) const {
    return pairings[prime_index(which)];
  }
};

struct ChainFieldData {
  std::string_view name;
  int bits;
  std::span<const uint32_t> modulus;
  bool compresses;
  const ChainPlan* plan;
  std::span<const uint32_t> tables;
  std::span<const uint32_t> large_primes;
  // For the self-test: where a walk of this degree ends, with the fixed basis and the scalar 11.
  int known_degree;
  Element known_j_invariant;

  [[nodiscard]] int prime_count() const { return kChainPrimes + static_cast<int>(large_primes.size()); }
  [[nodiscard]] int prime(int index) const { return chain_prime(index, large_primes); }

  // Of a real or an imaginary part.
  [[nodiscard]] size_t bytes() const { return (bits + 7) / 8; }
};

}  // namespace warpside
