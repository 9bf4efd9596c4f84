// A back end that counts the operations of another.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"

namespace warpside {

// Operations on whole packs, whatever their number of lanes.
struct Tally {
  uint64_t products;
  uint64_t squares;
  uint64_t dots;
  uint64_t dot_terms;
  uint64_t sums;  // additions, subtractions and their reductions
};

inline thread_local constinit Tally tally{};

template <class B>
struct Counting : B {
  using Limbs = typename B::Limbs;

  WARPSIDE_INLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    tally.products++;
    B::multiply(out, a, b);
  }

  WARPSIDE_INLINE static void square(Limbs& out, const Limbs& a) {
    tally.squares++;
    B::square(out, a);
  }

  template <class Element>
  WARPSIDE_INLINE static void dot(Limbs& out, const Element* a, const Element* b, int stride, int count) {
    tally.dots++;
    tally.dot_terms += count;
    B::dot(out, a, b, stride, count);
  }

  WARPSIDE_INLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    tally.sums++;
    B::add(out, a, b);
  }

  WARPSIDE_INLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    tally.sums++;
    B::subtract(out, a, b);
  }

  WARPSIDE_INLINE static void reduce(Limbs& sum) {
    tally.sums++;
    B::reduce(sum);
  }
};

}  // namespace warpside
