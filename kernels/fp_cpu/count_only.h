// A back end that computes nothing. Addition chains, isogenies and Elligator take no branch on a value, so
// their operations can be counted on it, for any prime, without doing them.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "kernels/common/fp.h"
#include "kernels/fp_cpu/counting.h"

namespace warpside {

struct CountOnly {
  struct Field {
    static constexpr int kBits = 2;
    static constexpr int kWords = 1;
    static constexpr std::array<uint32_t, 1> kModulus{3};
    static constexpr std::array<uint32_t, 1> kEncodedOne{};
  };
  using Word = uint32_t;
  using Limbs = std::array<Word, 1>;
  static constexpr int kLimbBits = 32;
  static constexpr int kLimbs = 1;
  static constexpr int kDotTerms = 64;
  static constexpr int kScratchBytes = 1 << 20;

  static void multiply(Limbs& out, const Limbs& /*a*/, const Limbs& /*b*/) { out = {}; }
  static void square(Limbs& out, const Limbs& /*a*/) { out = {}; }
  template <class Elements>
  static void dot(Limbs& out, Elements /*a*/, Elements /*b*/, int /*stride*/, int /*count*/) {
    out = {};
  }
  static void add(Limbs& out, const Limbs& /*a*/, const Limbs& /*b*/) {
    tally.sums++;
    out = {};
  }
  static void subtract(Limbs& out, const Limbs& a, const Limbs& b) { add(out, a, b); }
  static void reduce(Limbs& /*sum*/) { tally.sums++; }
  static void canonicalize(Limbs& /*element*/) {}
};

using CountOnlyFp = Fp<Counting<CountOnly>>;

// The operations of `work`, which stay out of this thread's own tally.
template <class Work>
Tally tally_of(Work work) {
  const Tally before = std::exchange(tally, {});
  work();
  return std::exchange(tally, before);
}

}  // namespace warpside
