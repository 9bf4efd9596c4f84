// Whether two points of large prime order are dependent, from their Weil pairing. It needs only abscissas, by
// the cubical ladder of Robert, "Fast pairings via biextensions and cubical arithmetic" (2024).
//
// The formulas of curve.h give a sum up to a factor. If that factor is fixed by dividing by the coordinates
// of the difference, then for P of order l the ladder gives
//
//   [l]P = mu (1, 0),  [l]P + Q = lambda (X, Z),  where Q = (X, Z).
//
// The square of the pairing is lambda / mu, over the same with P and Q exchanged. Constant factors of the
// formulas cancel in that quotient.
#pragma once

#include <bit>

#include "kernels/chain/multiples.h"
#include "kernels/isogeny/velu.h"

namespace warpside {

// As a difference, this makes `add` divide by the coordinates of p.
template <class F>
WARPSIDE_OUTLINE Point<F> as_divisor(const Point<F>& p) {
  const F scale = inverse(p.x * p.z);
  return {p.x * scale, p.z * scale};
}

// lambda / mu, for P = basis[first] and the other point as Q.
template <class F>
WARPSIDE_OUTLINE Ratio<F> cubical_ladder(const Domain<F>& curve, const Basis<F>& basis,
                                         const Basis<F>& divisors, int first, unsigned l) {
  const int other = 1 - first;
  // [n]P, [n + 1]P and [n]P + Q, where n is the bits of l so far.
  Point<F> low{F::encoded_one(), F::zero()};
  Point<F> high = basis[first];
  Point<F> moved = basis[other];
  for (int i = static_cast<int>(std::bit_width(l)) - 1; i >= 0; i--) {
    const bool is_set = (l >> i & 1) != 0;
    const EdwardsPoint<F> doubled = edwards(is_set ? high : low);
    moved = add(edwards(moved), doubled, divisors[is_set ? kDifference : other]);
    (is_set ? low : high) = add(edwards(low), edwards(high), divisors[first]);
    (is_set ? high : low) = curve.twice(doubled);
  }
  return {moved.z, basis[other].z * low.x};
}

// Requires P and Q of the odd prime order l. If P - Q is the identity or (0 : 0), both sides are zero.
template <class F>
WARPSIDE_OUTLINE typename F::Mask are_dependent(const Domain<F>& curve, const Basis<F>& basis, int l) {
  const Basis<F> divisors{as_divisor(basis[kP]), as_divisor(basis[kQ]), as_divisor(basis[kDifference])};
  const Ratio<F> of_p = cubical_ladder(curve, basis, divisors, kP, l);
  const Ratio<F> of_q = cubical_ladder(curve, basis, divisors, kQ, l);
  return F(of_p.top * of_q.bottom - of_q.top * of_p.bottom).is_zero();
}

}  // namespace warpside
