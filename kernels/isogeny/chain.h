// Multiplication by a small prime along a differential addition chain: section 4.2 of the
// side-channel paper. A secret prime's chain is padded to the longest among its candidates.
#pragma once

#include <array>

#include "kernels/isogeny/curve.h"
#include "kernels/isogeny/degree.h"

namespace warpside {

// Replaces P by a generator of the group that [l]P generates.
//
// That is [l]P itself, unless the chain meets a difference [k]P, k < l, that is the identity or
// (0, 0) and so collapses to (0 : 0). The order of P then divides 2k and is prime to l, so P is
// kept. To count the collapse as a lost kernel would make failures depend on a secret l.
template <class F>
WARPSIDE_OUTLINE void multiply(const Curve<F>& curve, Point<F>& p, const Degree<typename F::Word>& l) {
  using Word = typename F::Word;
  struct Multiple {
    Point<F> point;
    EdwardsPoint<F> ordinate;
  };
  std::array<Multiple, 3> multiples;
  Multiple* a = &multiples[0];
  Multiple* b = &multiples[1];
  Multiple* c = &multiples[2];
  a->point = p;
  a->ordinate = edwards(p);
  b->point = twice(curve, a->ordinate);
  b->ordinate = edwards(b->point);
  c->point = add(b->ordinate, a->ordinate, p);

  Point<F> result;
  for (int i = 0;; i++) {
    if (i == l.shortest_chain) result = c->point;
    if (i > l.shortest_chain) result.assign_if(ct::equal(l.chain_length, broadcast<Word>(i)), c->point);
    if (i == l.longest_chain) break;

    // Of a and b, put the one that is kept in b. The other is the difference c - b.
    if (l.chain.may_be_set(i) && l.chain.may_be_clear(i)) {
      const Point<F> first = a->point;
      a->point.assign_if(l.chain.is_set(i), b->point);
      b->point.assign_if(l.chain.is_set(i), first);
      b->ordinate = edwards(b->point);
    } else if (l.chain.may_be_set(i)) {
      Multiple* const kept = a;
      a = b;
      b = kept;
    }
    c->ordinate = edwards(c->point);
    Multiple* const sum = a;
    sum->point = add(b->ordinate, c->ordinate, a->point);
    a = b;
    b = c;
    c = sum;
  }
  p.assign_if(~(result.x.is_zero() & result.z.is_zero()), result);
}

// The same for the product of the public primes [first, end).
template <class F>
WARPSIDE_OUTLINE void multiply(const Curve<F>& curve, Point<F>& p, const Plan& plan, int first, int end) {
  for (int i = first; i < end; i++) multiply(curve, p, Degree<typename F::Word>(plan.primes[i]));
}

}  // namespace warpside
