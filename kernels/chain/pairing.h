// Tate pairings with the fixed basis of the curve A = 6, from tables of Miller's lines: section 5 of the
// compression paper. Values are classes modulo F_p*, as in logarithm.h.
//
// A step takes the function with the zeros m (T) + (-m T), and goes on from -m T with the inverse of what
// it has. That needs no vertical lines: Boxall, El Mrabet, Laguillaumie and Le (2010).
#pragma once

#include "kernels/chain/logarithm.h"

namespace warpside {

// A point of the curve A = 6, with its ordinate.
template <class F>
struct FullPoint {
  F x;
  F y;

  // With either sign. With n the norm of Z and u = X conj(Z), x is u / n, and n^4 y^2 is n u (u^2 + 6un +
  // n^2).
  WARPSIDE_OUTLINE static FullPoint above(const Point<F>& p) {
    auto n = p.z.norm();
    const F u = p.x * p.z.conjugate();
    const F six_n = whole<F>(6).times(n);
    const F root = square_root((u * (u * (u + six_n) + F::real(square(n)))).times(n), n);
    return {u.times(n), root.times(square(n))};
  }

  // Takes the sign with which the difference of `first` and this point has the given abscissa.
  WARPSIDE_OUTLINE void orient(const FullPoint& first, const Point<F>& difference) {
    const F run = square(first.x - x);
    const F top(square(first.y + y) - run * (F(first.x + x) + whole<F>(6)));
    y.assign_if(~F(top * difference.z - run * difference.x).is_zero(), negative(y));
  }
};

template <class F>
class Pairings {
  using Base = typename F::Base;
  static constexpr int kElement = 2 * F::Field::kWords;

 public:
  // Of order prime^exponent, with this as their second point.
  WARPSIDE_OUTLINE Pairings(const ChainPlan& plan, const uint32_t* tables, int prime,
                            const FullPoint<F>& point)
      : plan_(plan), tables_(tables), prime_(prime), point_(point) {
    // The tables load as 1 / R times their values, so the leading terms are scaled to match.
    const Base scale = Base::encoded_one();
    last_lead_ = (prime == 2 ? point.x : point.y).times(scale);
    lead_ = (prime == 2 ? point.y : square(point.x)).times(scale);
  }

  // With P for side 0, and Q for side 1.
  [[nodiscard]] WARPSIDE_OUTLINE F with(int side) const {
    F f = F::encoded_one();
    for (int step = 0; step < steps(); step++) {
      raise(f, prime_);
      f *= line(side, step);
      f = f.conjugate();
    }
    raise(f, 5 - prime_, plan_.torsion[3 - prime_].exponent);
    return f;
  }

  // For the prime 3, the tangent at the multiple of P or Q that has order 3.
  [[nodiscard]] WARPSIDE_INLINE F last_line(int side) const { return F(line(side, steps() - 1)); }

 private:
  [[nodiscard]] WARPSIDE_INLINE int steps() const { return plan_.torsion[prime_ - 2].exponent; }

  // See miller_lines in params/tools/pairing_tables.py.
  [[nodiscard]] WARPSIDE_OUTLINE typename F::Sum line(int side, int step) const {
    const uint32_t* a = tables_ + plan_.pairings[prime_ - 2].lines[side] + 3 * kElement * step;
    const bool is_last = step == steps() - 1;
    const F constant_term(from_words<Base>(a + 2 * kElement),
                          from_words<Base>(a + 2 * kElement + kElement / 2));
    F sum((is_last ? last_lead_ : lead_) + times(a, point_.x));
    if (prime_ == 3 && !is_last) sum = F(sum + times(a + kElement, point_.y));
    return sum + constant_term;
  }

  // The basis of order 3^e lies over F_p, on the curve and on its twist, so half of its table is zero.
  WARPSIDE_OUTLINE static F times(const uint32_t* entry, const F& x) {
    const uint32_t* re = entry;
    const uint32_t* im = entry + kElement / 2;
    const auto is_zero = [](const uint32_t* words) {
      int i = 0;
      while (i < kElement / 2 && words[i] == 0) i++;
      return i == kElement / 2;
    };
    if (is_zero(im)) return x.times(from_words<Base>(re));
    if (is_zero(re)) return F(Base(Base::zero() - x.im), x.re).times(from_words<Base>(im));
    return x * F(from_words<Base>(re), from_words<Base>(im));
  }

  const ChainPlan& plan_;
  const uint32_t* tables_;
  int prime_;
  const FullPoint<F>& point_;
  F lead_;
  F last_lead_;
};

}  // namespace warpside
