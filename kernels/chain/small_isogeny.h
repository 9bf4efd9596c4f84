// Isogenies of degree 2, 3, 4, 5 and 7 between Montgomery curves, and their duals: section 3 of Naehrig and
// Renes, "Dual Isogenies and Their Application to Public-key Compression" (the compression paper).
//
// Each is x times the product of (x x_T - 1) / (x - x_T) over its kernel, which must not hold (0, 0).
// A map is given by a few elements: the Edwards ordinates (y, t) of half the kernel, and for degree 4
// those of its generator and one more.
#pragma once

#include "kernels/isogeny/velu.h"

namespace warpside {

WARPSIDE_INLINE constexpr int elements_of_map(int degree) { return degree % 2 == 0 ? 3 : degree - 1; }

template <class F>
struct SmallIsogeny {
  using Sum = typename F::Sum;

  // Writes the map whose kernel k generates.
  WARPSIDE_OUTLINE static void describe(Sum* map, const Curve<F>& curve, const Point<F>& k, int degree) {
    Progression<F> multiples(curve, k);
    for (int i = 0; i < (degree == 4 ? 1 : degree / 2); i++) {
      const EdwardsPoint<F>& multiple = multiples.next();
      map[2 * i] = multiple.y;
      map[2 * i + 1] = multiple.t;
    }
  }

  // The same, and replaces the curve by the codomain.
  WARPSIDE_OUTLINE static void take(Sum* map, Curve<F>& curve, const Point<F>& k, int degree) {
    describe(map, curve, k, degree);
    if (degree == 2) {  // A' = 2 - 4x^2
      curve = Curve<F>::from_edwards(map[0] * map[1], square(k.x));
    } else if (degree == 4) {  // A' = 4x^4 - 2
      const F xx = square(k.x + k.x);
      const F zz = square(k.z + k.z);
      map[2] = zz;
      curve.a = square(xx);
      curve.e = square(zz);
      curve.d = F(curve.a - curve.e);
    } else if (degree == 3) {  // A' +- 2 is proportional to (x -+ 1)(3x +- 1)^3.
      const F thrice(F(k.x + k.x) + k.x);
      const auto side = [](const Sum& linear, const Sum& cubed) { return linear * cubed * square(cubed); };
      curve = Curve<F>::from_edwards(side(map[0], thrice + k.z), side(map[1], thrice - k.z));
    } else {
      Ratio<F> h{F(map[1]), F(map[0])};
      for (int i = 2; i < degree - 1; i += 2) h.multiply(map[i + 1], map[i]);
      curve = codomain(curve, h, Degree<typename F::Word>(degree));
    }
  }

  WARPSIDE_OUTLINE static void apply(const Sum* map, Point<F>& p, int degree) {
    const EdwardsPoint<F> q = edwards(p);
    F u = q.y * map[1];
    F v = q.t * map[0];
    if (degree == 2) {
      p.x *= u + v;
      p.z *= u - v;
    } else if (degree == 3) {
      p.x *= square(u + v);
      p.z *= square(u - v);
    } else if (degree == 4) {
      const F w = q.y * q.t * map[2];
      const F top = square(u + v);
      const F bottom = square(u - v);
      p.x = top * (top + w);
      p.z = bottom * (bottom - w);
    } else {
      Ratio<F> h{F(u + v), F(u - v)};
      for (int i = 2; i < degree - 1; i += 2) {
        u = q.y * map[i + 1];
        v = q.t * map[i];
        h.multiply(u + v, u - v);
      }
      p = image(p, h);
    }
  }

  // The dual of an odd isogeny is another such map (Proposition 5). Those of even ones have (0, 0) in
  // their kernels. Up to degree 4, each comes from the generator (X : Z) of the first kernel.
  WARPSIDE_OUTLINE static void describe_dual(Sum* dual, const Point<F>& k, int degree) {
    if (degree == 2) {
      dual[0] = k.x;
      dual[1] = k.z;
    } else if (degree == 3) {  // Its kernel has x = -Z / 3X.
      const F thrice(F(k.x + k.x) + k.x);
      dual[0] = k.z + thrice;
      dual[1] = k.z - thrice;
    } else {
      const F xx = square(k.x);
      const auto both = xx + square(k.z);
      dual[0] = xx;
      dual[1] = both;
      dual[2] = both * ((k.x + k.x) * k.z);
    }
  }

  // Propositions 6 and 7. The numerator of the former is a square, which saves three products.
  WARPSIDE_OUTLINE static void apply_dual(const Sum* dual, Point<F>& p, int degree) {
    if (degree % 2 == 1) return apply(dual, p, degree);
    const F plus = square(p.x + p.z);
    const F minus = square(p.x - p.z);
    if (degree == 2) {
      p.x = plus * dual[1];
      p.z = (plus - minus) * dual[0];
    } else {
      p.x = square(plus * dual[0] - minus * dual[1]);
      p.z = (minus - plus) * minus * dual[2];
    }
  }
};

}  // namespace warpside
