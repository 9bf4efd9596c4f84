// Tate pairings with the fixed basis of the curve A = 6, from tables of Miller's lines: section 5 of Naehrig
// and Renes, "Dual Isogenies and Their Application to Public-key Compression" (the compression paper).
//
// On the torsion of order n = m^e, where m is 2 or 3, the reduced pairing of section 2 is
//
//   tau(P, S) = f(S)^((p^2 - 1) / n),  where f has the divisor n (P) - n (O).
//
// Values are classes modulo F_p*, as in logarithm.h. That stands for the power p - 1, and leaves (p + 1) / n,
// the order of the other torsion.
//
// The loop is not that of the paper's Algorithms 1 to 3, which divide by vertical lines and run on
// Weierstrass curves. It stays on A = 6 and multiplies by -m at each step, which needs no vertical lines:
// Boxall, El Mrabet, Laguillaumie and Le (2010).
#pragma once

#include "kernels/chain/logarithm.h"

namespace warpside {

// A point of the curve A = 6, with its ordinate.
template <class F>
struct FullPoint {
  F x;
  F y;

  // The point with the abscissa (X : Z), with either sign. With n the norm of Z and u = X conj(Z),
  //
  //   x = u / n,  n^4 y^2 = n u (u^2 + 6un + n^2).
  //
  // It costs one square root, which also inverts n. It fails for the identity, and for a point of the twist.
  WARPSIDE_OUTLINE static FullPoint above(const Point<F>& p) {
    auto n = p.z.norm();
    const F u = p.x * p.z.conjugate();
    const F six_n = whole<F>(6).times(n);
    const F root = square_root((u * (u * (u + six_n) + F::real(square(n)))).times(n), n);
    const auto& inverse_of_n = n;  // square_root has replaced it
    return {u.times(inverse_of_n), root.times(square(inverse_of_n))};
  }

  // Takes the sign with which `first` less this point has the abscissa `difference`. That is when
  //
  //   x(difference) = (y1 + y)^2 / (x1 - x)^2 - 6 - x1 - x,
  //
  // which is equation 3 in another form. 3M + 2S. It tells nothing if the two points have one abscissa.
  WARPSIDE_OUTLINE void orient(const FullPoint& first, const Point<F>& difference) {
    const F denominator = square(first.x - x);
    const F numerator(square(first.y + y) - denominator * (F(first.x + x) + whole<F>(6)));
    y.assign_if(~F(numerator * difference.z - denominator * difference.x).is_zero(), negative(y));
  }
};

// The pairings of a torsion's fixed basis with one point S. `fixed`, kP or kQ, picks the point of the basis.
template <class F>
class Pairings {
  using Base = typename F::Base;
  static constexpr int kElementWords = 2 * F::Field::kWords;

 public:
  WARPSIDE_OUTLINE Pairings(const ChainPlan& plan, const uint32_t* tables, Torsion torsion,
                            const FullPoint<F>& s)
      : plan_(plan), tables_(tables), torsion_(torsion), s_(s) {
    // The tables load as 1 / R times their values, so the leading terms are scaled to match.
    const Base scale = Base::encoded_one();
    last_lead_ = (torsion == Torsion::kEven ? s.x : s.y).times(scale);
    lead_ = (torsion == Torsion::kEven ? s.y : square(s.x)).times(scale);
  }

  // tau(P, S) or tau(Q, S) if e is even, and its inverse if e is odd. Each of the e steps is
  //
  //   f <- 1 / (f^m g_T(S)),  T <- [-m]T,  from f = 1 and T = P or Q.
  //
  // After k steps, f has the divisor (-m)^k (P) - (T), plus a multiple of (O). A step costs a square or a
  // cube, a line and 1M, since the inverse is the conjugate. The result is 0 if S is one of the points T.
  [[nodiscard]] WARPSIDE_OUTLINE F with(int fixed) const {
    F f = F::encoded_one();
    for (int step = 0; step < steps(); step++) {
      raise(f, torsion_);
      f *= line(fixed, step);
      f = f.conjugate();
    }
    const Torsion cofactor = other_than(torsion_);
    raise(f, cofactor, plan_.exponent_of(cofactor));
    return f;
  }

  // Section 4.3: g_T(S), for the tangent at a multiple T of P or Q that has order 3. Odd torsion only.
  [[nodiscard]] WARPSIDE_INLINE F tangent_of_order_three(int fixed) const {
    return F(line(fixed, steps() - 1));
  }

 private:
  [[nodiscard]] WARPSIDE_INLINE int steps() const { return plan_.exponent_of(torsion_); }

  // g_T(S), where g_T has the zeros m (T) + ([-m]T). At the last step, [-m]T is the identity.
  //
  //            before the last step    at the last step
  //   m = 2    y + ax + c              x + c
  //   m = 3    x^2 + ax + by + c       y + ax + c
  //
  // The table holds a, b and c for each step: see miller_lines in params/tools/pairing_tables.py. Each
  // product by a or b is at most 1M.
  [[nodiscard]] WARPSIDE_OUTLINE typename F::Sum line(int fixed, int step) const {
    const uint32_t* a = tables_ + plan_.pairing_on(torsion_).lines[fixed] + 3 * kElementWords * step;
    const uint32_t* b = a + kElementWords;
    const uint32_t* c = b + kElementWords;
    const bool is_last = step == steps() - 1;
    const F constant_term(from_words<Base>(c), from_words<Base>(c + F::Field::kWords));
    F sum((is_last ? last_lead_ : lead_) + times(a, s_.x));
    if (torsion_ == Torsion::kOdd && !is_last) sum = F(sum + times(b, s_.y));
    return sum + constant_term;
  }

  // The basis of order 3^e lies over F_p, on the curve and on its twist, so half of its table is zero.
  // A product by a real or an imaginary entry is two in F_p. The branches read only the public table.
  WARPSIDE_OUTLINE static F times(const uint32_t* entry, const F& x) {
    const uint32_t* re = entry;
    const uint32_t* im = entry + F::Field::kWords;
    const auto is_zero = [](const uint32_t* words) {
      int i = 0;
      while (i < F::Field::kWords && words[i] == 0) i++;
      return i == F::Field::kWords;
    };
    if (is_zero(im)) return x.times(from_words<Base>(re));
    if (is_zero(re)) return F(Base(Base::zero() - x.im), x.re).times(from_words<Base>(im));
    return x * F(from_words<Base>(re), from_words<Base>(im));
  }

  const ChainPlan& plan_;
  const uint32_t* tables_;
  Torsion torsion_;
  const FullPoint<F>& s_;
  F lead_;  // the leading term of a line at S
  F last_lead_;
};

}  // namespace warpside
