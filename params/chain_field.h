// The public data of a field for isogeny chains: F_p^2, where p + 1 is a product of 2, 3, 5 and 7.
// tools/embed_chain_fields.py writes it. The plan is flat, so that one copy puts it on a GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace warpside {

inline constexpr int kMaxChainWords = 24;
inline constexpr int kMaxChainSteps = 255;  // of one strategy
inline constexpr int kChainPrimes = 4;

constexpr int chain_prime(int index) { return index == 0 ? 2 : 2 * index + 1; }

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

// A strategy, with the degree of each step, and depths as in Plan.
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

struct ChainPlan {
  int field;
  std::array<TorsionPlan, kChainPrimes> torsion;
  Steps odd_steps;                      // for all the odd primes together
  std::array<PairingPlan, 2> pairings;  // if the field compresses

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
  BasisElements odd_basis;    // the sum of the odd primes' bases
  Element known_j_invariant;  // for the self-test: of the fixed bases, the scalar 11 and the degree 24

  // Of a real or an imaginary part.
  [[nodiscard]] size_t bytes() const { return (bits + 7) / 8; }
};

}  // namespace warpside
