// A back end that counts the products of another. That costs so little that every action on a CPU does it.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/common/costs.h"

namespace warpside {

// Operations on whole packs, whatever their number of lanes.
struct Tally {
  uint64_t products;
  uint64_t squares;
  uint64_t dots;
  uint64_t dot_terms;
  uint64_t sums;  // additions, subtractions and their reductions, which only count_only.h counts

  [[nodiscard]] uint64_t multiplications() const { return products + dot_terms; }

  [[nodiscard]] double cost(const OperationCosts& costs) const {
    const auto times = [](uint64_t count, double each) { return static_cast<double>(count) * each; };
    return times(products, 1) + times(squares, costs.square) + times(dots, costs.dot) +
           times(dot_terms, costs.dot_term) + times(sums, costs.sum);
  }
};

WARPSIDE_THREAD_LOCAL Tally tally{};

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

  template <class Elements>
  WARPSIDE_INLINE static void dot(Limbs& out, Elements a, Elements b, int stride, int count) {
    tally.dots++;
    tally.dot_terms += count;
    B::dot(out, a, b, stride, count);
  }
};

}  // namespace warpside
