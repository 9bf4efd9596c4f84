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
struct Torsion {
  int exponent;
  Steps steps;  // of degree 4, for the prime 2
  BasisElements basis;
  Element prime_order_point;  // the abscissa of a multiple of Q
};

// Offsets are into the field's tables, whose elements take two times the field's words.
struct PairingPlan {
  int window;  // digits that a step of a logarithm finds
  Steps steps;
  std::array<uint32_t, 2> lines;  // for P and for Q
  uint32_t powers;
};

struct ChainPlan {
  int field;
  std::array<Torsion, kChainPrimes> torsion;
  Steps odd_steps;                      // for all the odd primes together
  std::array<PairingPlan, 2> pairings;  // on the torsion of 2 and of 3, if the field compresses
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
