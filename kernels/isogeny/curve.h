// Montgomery curves and their points, without y: section 4.1 of Cervantes-Vazquez, Chenu,
// Chi-Dominguez, De Feo, Rodriguez-Henriquez and Smith, "Stronger and Faster Side-Channel
// Protections for CSIDH" (the side-channel paper).
#pragma once

#include "kernels/common/fp.h"

namespace warpside {

// The curve y^2 = x^3 + (A/C) x^2 + x, as the constants of its twisted Edwards model.
template <class F>
struct Curve {
  F a;  // A + 2C
  F d;  // A - 2C
  F e;  // a - d = 4C

  WARPSIDE_INLINE static Curve from_edwards(const F& a, const F& d) { return {a, d, F(a - d)}; }

  WARPSIDE_OUTLINE static Curve from_montgomery(const F& coefficient, const F& denominator) {
    const F twice(denominator + denominator);
    return from_edwards(F(coefficient + twice), F(coefficient - twice));
  }

  // The Montgomery coefficient is this over e.
  [[nodiscard]] WARPSIDE_OUTLINE F coefficient() const {
    const F half(a + d);
    return F(half + half);
  }

  WARPSIDE_OUTLINE void assign_if(typename F::Mask mask, const Curve& other) {
    a.assign_if(mask, other.a);
    d.assign_if(mask, other.d);
    e.assign_if(mask, other.e);
  }
};

// A point of the curve or of its twist, up to sign, as its abscissa (X : Z).
template <class F>
struct Point {
  F x;
  F z;

  [[nodiscard]] WARPSIDE_INLINE typename F::Mask is_identity() const { return z.is_zero(); }
  [[nodiscard]] WARPSIDE_INLINE typename F::Mask is_collapsed() const { return x.is_zero() & z.is_zero(); }

  WARPSIDE_OUTLINE_ON_CPU void assign_if(typename F::Mask mask, const Point& other) {
    x.assign_if(mask, other.x);
    z.assign_if(mask, other.z);
  }
};

template <class F>
WARPSIDE_OUTLINE_ON_CPU void swap_if(typename F::Mask mask, Point<F>& a, Point<F>& b) {
  const Point<F> first = a;
  a.assign_if(mask, b);
  b.assign_if(mask, first);
}

// The same point as its Edwards ordinate (Y : T), equation 5. The formulas read points in this form.
template <class F>
struct EdwardsPoint {
  typename F::Sum y;
  typename F::Sum t;
};

template <class F>
WARPSIDE_INLINE EdwardsPoint<F> edwards(const Point<F>& p) {
  return {p.x - p.z, p.x + p.z};
}

// [2]P, equation 1. 4M + 2S, or 3M + 2S if e is known to be 1.
template <bool IsAffine = false, class F>
WARPSIDE_OUTLINE_ON_CPU Point<F> twice(const Curve<F>& curve, const EdwardsPoint<F>& p) {
  const F yy = square(p.y);
  const F tt = square(p.t);
  const auto gap = tt - yy;
  const F scaled = IsAffine ? yy : curve.e * yy;
  return {scaled * tt, gap * (scaled + curve.a * gap)};
}

// P + Q from P, Q and P - Q, equation 2. 4M + 2S.
// The result is (0 : 0) if the difference is the identity or (0, 0), or if any operand is (0 : 0).
template <class F>
WARPSIDE_OUTLINE_ON_CPU Point<F> add(const EdwardsPoint<F>& p, const EdwardsPoint<F>& q,
                                     const Point<F>& difference) {
  const F u = p.y * q.t;
  const F v = p.t * q.y;
  const F plus = square(u + v);
  const F minus = square(u - v);
  return {difference.z * plus, difference.x * minus};
}

template <class F>
WARPSIDE_OUTLINE Point<F> times_two(const Curve<F>& curve, const Point<F>& p) {
  return twice(curve, edwards(p));
}

}  // namespace warpside
