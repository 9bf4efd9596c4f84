// Projective Elligator: Algorithm 3 of the side-channel paper.
#pragma once

#include "kernels/isogeny/chacha.h"
#include "kernels/isogeny/curve.h"
#include "kernels/isogeny/jacobi.h"

namespace warpside {

// The image of u / v on the twist in the lanes of `on_twist`, and on the curve in the others.
// At u = 0 and u = +-v it may have order 1 or 2, which costs a failed step and nothing else.
//
// Elligator finds a point of each side, but their orders are correlated, so only one is returned.
template <class F>
WARPSIDE_OUTLINE Point<F> elligator(const Curve<F>& curve, const F& u, const F& v,
                                    typename F::Mask on_twist) {
  const F a = curve.coefficient();
  const F& c = curve.e;
  const F uu = square(u);
  const F vv = square(v);

  // The candidates are A / (u^2 - 1) and -A u^2 / (u^2 - 1), or u and -u where A = 0, which is secret.
  const auto on_base_curve = a.is_zero();
  const F x = select(on_base_curve, u, a * vv);
  const F other_x(F::zero() - select(on_base_curve, u, a * uu));
  const F z = select(on_base_curve, v, c * (uu - vv));

  // The right side of the curve's equation at x / z, times the square c^2 z^4.
  const F xz = x * z;
  const F right_side = (c * xz) * (c * (square(x) + square(z)) + a * xz);
  return {select(is_square(right_side) ^ on_twist, x, other_x), z};
}

template <class F>
WARPSIDE_INLINE Point<F> random_point(const Curve<F>& curve, ChaCha<typename F::Word>& random,
                                      typename F::Mask on_twist) {
  return elligator(curve, random_element<F>(random), F::encoded_one(), on_twist);
}

}  // namespace warpside
