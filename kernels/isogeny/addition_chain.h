// Multiplication by a small prime along a differential addition chain: section 4.2 of the
// side-channel paper. A secret prime's chain is padded to the longest among its candidates.
#pragma once

#include "kernels/common/pieces.h"
#include "kernels/common/terms.h"
#include "kernels/isogeny/curve.h"
#include "kernels/isogeny/degree.h"

namespace warpside {

template <class F>
WARPSIDE_OUTLINE void assign_unless_collapsed(Point<F>& p, const Point<F>& result) {
  p.assign_if(~result.is_collapsed(), result);
}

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
  enum { kA, kB, kC, kSum };
  Terms<F, Multiple, 4> m;
  const auto find_ordinate = [&](Multiple& multiple) {
    overwrite(multiple.ordinate, [&] { return edwards(multiple.point); });
  };
  m[kA].point = p;
  find_ordinate(m[kA]);
  overwrite(m[kB].point, [&] { return twice(curve, m[kA].ordinate); });
  find_ordinate(m[kB]);
  overwrite(m[kC].point, [&] { return add(m[kB].ordinate, m[kA].ordinate, p); });

  Point<F> result;
  for (int i = 0;; i++) {
    if (i == l.shortest_chain) result = m[kC].point;
    if (i > l.shortest_chain) result.assign_if(ct::equal(l.chain_length, broadcast<Word>(i)), m[kC].point);
    if (i == l.longest_chain) break;

    // Of a and b, put the one that is kept in b. The other is the difference c - b.
    const bool is_secret = l.chain.may_be_set(i) && l.chain.may_be_clear(i);
    if (is_secret) {
      swap_if(l.chain.is_set(i), m[kA].point, m[kB].point);
    } else if (l.chain.may_be_set(i)) {
      m.exchange(kA, kB);
    }
    // Registers have no room to keep an ordinate from one step to the next.
    if (is_secret || kIsInRegisters<F>) find_ordinate(m[kB]);
    find_ordinate(m[kC]);
    overwrite(m[kSum].point, [&] { return add(m[kB].ordinate, m[kC].ordinate, m[kA].point); });
    m.exchange(kA, kB);
    m.exchange(kB, kC);
    m.exchange(kC, kSum);
  }
  assign_unless_collapsed(p, result);
}

// The same for the product of the public primes [first, end), with a piece for each.
template <class F>
WARPSIDE_OUTLINE void multiply(const Curve<F>& curve, Point<F>& p, const Plan& plan, int first, int end,
                               Pieces<F>& pieces) {
  for (int i = first; i < end; i++)
    pieces.run([&] { multiply(curve, p, Degree<typename F::Word>(plan.primes[i])); });
}

// Multiplies P by the power of two in p + 1, with a piece for each doubling.
template <class F>
WARPSIDE_OUTLINE void clear_twos(const Curve<F>& curve, Point<F>& p, const Plan& plan, Pieces<F>& pieces) {
  for (int i = 0; i < plan.twos; i++) pieces.run([&] { p = times_two(curve, p); });
}

}  // namespace warpside
