// Compression of the image of a fixed basis: sections 4 and 5 of Naehrig and Renes, "Dual Isogenies and Their
// Application to Public-key Compression" (the compression paper).
//
// A walk phi has its kernel in one torsion, and (P, Q) is the fixed basis of the other. The paper's l is the
// walk's prime and its m is the basis's, so its case "l = 3" is the even torsion here. Counters pick points U
// and V of the codomain, and up to a common factor
//
//   phi(P) = aU + bV,  phi(Q) = cU + dV.
//
// The logarithms of four pairings give a, b, c and d. Section 5.1 moves the pairings to the fixed curve,
// where their lines can be tabled:
//
//   tau(phi(P), U) = tau(P, dual(U)), and likewise for Q and for V.
//
// The codomain, the counters and the matrix are the output. They give away the scalar (docs/chains.md), so
// nothing after the walk is kept secret.
#pragma once

#include "kernels/chain/pairing.h"
#include "kernels/chain/walk.h"

namespace warpside {

// The candidates for U and V on the curve y^2 = x^3 + Ax^2 + x. Costs omit the loading of constants.
template <class F>
class Candidates {
  using Word = typename F::Word;

 public:
  WARPSIDE_INLINE explicit Candidates(const F& coefficient) : a_(coefficient) {}

  // Z^3 y^2 = X (X^2 + AXZ + Z^2). 3M + 1S.
  [[nodiscard]] WARPSIDE_OUTLINE F right_side(const Point<F>& p) const {
    return p.x * (p.x * (p.x + a_ * p.z) + square(p.z));
  }

  // Whether y^2 is a square. If not, the point is on the twist.
  [[nodiscard]] WARPSIDE_INLINE typename F::Mask is_on_curve(const Point<F>& p) const {
    return is_square(right_side(p) * p.z);
  }

  // The entangled pair of section 4.2, for the even torsion. With t = (1 + i) r,
  //
  //   x(U) = -A / (1 + t^2),  x(V) = t^2 x(U),  x(U - V) = y(U)^2 (1 + t)^2 / (x(U) - x(V))^2.
  //
  // 6M + 4S. If A = 0, both points are (0, 0) whatever r is.
  [[nodiscard]] WARPSIDE_OUTLINE Basis<F> entangled(Word r) const {
    const F t = small<F>(r, r);
    const F one = whole<F>(1);
    const F tt = square(t);
    const Point<F> u{negative(a_), F(one + tt)};
    const Point<F> v{u.x * tt, u.z};
    return {u, v, {right_side(u) * square(one + t), u.z * square(u.x - v.x)}};
  }

  // A candidate for the odd torsion: x = r + i, where section 4.1 uses Elligator 2.
  [[nodiscard]] WARPSIDE_INLINE static Point<F> numbered(Word r) {
    return {small<F>(r, broadcast<Word>(1)), whole<F>(1)};
  }

  // Two of those, and their difference. x(U - V) and x(U + V) are the roots of the quadratic of section 4.1,
  // whose discriminant is (4 y(U) y(V))^2. So, with u = x(U) and v = x(V),
  //
  //   x(U - V) = ((uv + 1)(u + v) + 2 (Auv + y(U) y(V))) / (u - v)^2,
  //
  // and the root that square_root picks for y(U) y(V) settles the sign of V. 10M + 3S and that root. Requires
  // that the counters differ, and that both points are on the curve.
  [[nodiscard]] WARPSIDE_OUTLINE Basis<F> numbered_pair(Word counter_of_u, Word counter_of_v) const {
    const Point<F> u = numbered(counter_of_u);
    const Point<F> v = numbered(counter_of_v);
    const F& one = u.z;
    const F product = u.x * v.x;
    const F half(a_ * product + square_root(right_side(u) * right_side(v)));
    return {u, v, {F((product + one) * (u.x + v.x) + F(half + half)), square(u.x - v.x)}};
  }

 private:
  F a_;
};

template <class F>
class Compression {
  using Word = typename F::Word;
  using Mask = typename F::Mask;

 public:
  // Requires a finished walk whose degree is the whole order of the other torsion, and its codomain's A.
  WARPSIDE_INLINE Compression(const ChainPlan& plan, const uint32_t* tables, Torsion torsion,
                              const Walk<F>& walk, const F& coefficient, Faults<F>& faults, Pieces<F>& pieces)
      : plan_(plan),
        tables_(tables),
        torsion_(torsion),
        walk_(walk),
        candidates_(coefficient),
        logarithms_(plan, tables, torsion),
        faults_(faults),
        pieces_(pieces) {}

  // Writes the counters and the four logarithms of each job. A lane whose counter would pass kMaxCounter
  // fails with kOutOfCandidates.
  WARPSIDE_OUTLINE void run(const Jobs<F>& jobs) {
    pieces_.run_with(counters_, pulled_back_, difference_)([&] {
      torsion_ == Torsion::kEven ? pieces_.run([&] { find_entangled(); }) : find_by_descent();
      pieces_.run([&] {
        // Steps 7 and 8 of section 4.3, which serve both torsions here.
        walk_.pull_back(difference_);
        pulled_back_[kV].orient(pulled_back_[kU], difference_);
        for (int point = kU; point <= kV; point++)
          jobs.scatter(counters_[point],
                       [&](ChainJob& job, uint32_t counter) { job.counters[point] = counter; });
      });
      WARPSIDE_ROLLED
      for (int point = kU; point <= kV; point++) {
        WARPSIDE_ROLLED
        for (int fixed = kP; fixed <= kQ; fixed++) pieces_.run([&] { find_logarithm(jobs, point, fixed); });
      }
    });
  }

 private:
  // Stores the logarithm of one of the four pairings, g1 to g4 of section 5.1.
  WARPSIDE_INLINE void find_logarithm(const Jobs<F>& jobs, int point, int fixed) const {
    const F pairing = Pairings<F>(plan_, tables_, torsion_, pulled_back_[point]).with(fixed);
    logarithms_.find(pairing, jobs,
                     [point, fixed](ChainJob& job) -> LogDigits& { return job.logarithms[point][fixed]; });
  }

  // Raises the counter of each of `lanes`, once at least, until passes(lanes) holds for it.
  template <class Passes>
  WARPSIDE_INLINE void count_until(Word& counter, Mask lanes, Passes passes) {
    while (F::any_vartime(lanes)) {
      const Mask is_exhausted = lanes & ct::equal(counter, broadcast<Word>(kMaxCounter));
      faults_.note(ChainOutcome::kOutOfCandidates, is_exhausted);
      lanes = lanes & ~is_exhausted;
      counter += lanes.as_bit();
      lanes = lanes & ~ct::declassify(passes(lanes));
    }
  }

  // Keeps the dual's image of a candidate for U or V, with an ordinate of either sign.
  WARPSIDE_OUTLINE void pull_back(int point, Point<F> candidate) {
    walk_.pull_back(candidate);
    pulled_back_[point] = FullPoint<F>::above(candidate);
  }

  // Section 4.2. If U is on the curve and x(U) is not a square, then U is no double, and the entangled pair
  // generates the even torsion once the cofactor is cleared. Only U's counter is used.
  WARPSIDE_OUTLINE void find_entangled() {
    Basis<F> basis;
    count_until(counters_[kU], Mask::all(), [&](Mask lanes) {
      basis = candidates_.entangled(counters_[kU]);
      const Mask is_no_double = ct::declassify(lanes & ~is_square(basis[kU].x * basis[kU].z));
      return F::any_vartime(is_no_double) ? is_no_double & candidates_.is_on_curve(basis[kU]) : Mask::none();
    });
    for (int point = kU; point <= kV; point++) pull_back(point, basis[point]);
    difference_ = basis[kDifference];
  }

  // Section 4.3, the 3-descent. Let g_P and g_Q be the tangents at the multiples of P and Q of order 3, and
  // chi the cubic character as a number modulo 3. Then chi(g_P(S)) and chi(g_Q(S)) are coordinates of S
  // modulo triples. So, for the points pulled back,
  //
  //   U has full order       unless chi(g_P(U)) = chi(g_Q(U)) = 0                          (step 3)
  //   V completes the basis  unless chi(g_P(V)) chi(g_Q(U)) = chi(g_Q(V)) chi(g_P(U))      (step 6).
  //
  // On average U takes 9/8 tries, of two characters each, and V takes 3/2, of one.
  WARPSIDE_OUTLINE void find_by_descent() {
    std::array<Word, 2> of_u{};  // its characters, at kP and kQ
    pieces_.run_with(of_u)([&] {
      find_point(kU, [&](const Pairings<F>& at_u) {
        for (int fixed = kP; fixed <= kQ; fixed++)
          of_u[fixed] = cubic_character(at_u.tangent_of_order_three(fixed));
        return ~ct::is_zero<Word>(of_u[kP] | of_u[kQ]);
      });
      pieces_.run([&] { counters_[kV] = counters_[kU]; });
      find_point(kV, [&](const Pairings<F>& at_v) {
        const F determinant = power(at_v.tangent_of_order_three(kP), of_u[kQ]) *
                              power(at_v.tangent_of_order_three(kQ), of_u[kP]).conjugate();
        return ~ct::is_zero(cubic_character(determinant));
      });
      pieces_.run(
          [&] { difference_ = candidates_.numbered_pair(counters_[kU], counters_[kV])[kDifference]; });
    });
  }

  // Counts on to the next candidate for U or V that is on the curve, and passes once it is pulled back. Each
  // candidate on the curve costs the dual, a square root and the test.
  template <class Passes>
  WARPSIDE_INLINE void find_point(int point, Passes passes) {
    Mask lanes = Mask::none();
    const auto try_next = [&] {
      count_until(counters_[point], lanes, [&](Mask /*lanes*/) {
        return is_square(candidates_.right_side(Candidates<F>::numbered(counters_[point])));  // Z is 1.
      });
      pull_back(point, Candidates<F>::numbered(counters_[point]));
      lanes =
          lanes & faults_.none() & ~passes(Pairings<F>(plan_, tables_, Torsion::kOdd, pulled_back_[point]));
    };
    pieces_.run_with(lanes)([&] {
      pieces_.run([&] { lanes = faults_.none(); });
      pieces_.run_while([&] { return F::any_vartime(lanes); }, try_next);
    });
  }

  // chi(x), from x^((p + 1) / 3) modulo F_p*: e2 squares and e3 - 1 cubes. It comes as a digit of a
  // logarithm, and so times a power of 3: chi = 1 is odd, and chi = 2 is even.
  [[nodiscard]] WARPSIDE_OUTLINE Word cubic_character(F x) const {
    raise(x, Torsion::kEven, plan_.exponent_of(Torsion::kEven));
    raise(x, Torsion::kOdd, plan_.exponent_of(Torsion::kOdd) - 1);
    return logarithms_.digit_of(x);
  }

  // x^chi up to a cube: 1, x or 1 / x.
  WARPSIDE_OUTLINE static F power(const F& x, Word character) {
    return select(ct::is_zero(character), F::encoded_one(),
                  select(ct::has_bit(character, 0), x, x.conjugate()));
  }

  const ChainPlan& plan_;
  const uint32_t* tables_;
  Torsion torsion_;
  const Walk<F>& walk_;
  Candidates<F> candidates_;
  Logarithms<F> logarithms_;
  Faults<F>& faults_;
  Pieces<F>& pieces_;
  std::array<Word, 2> counters_{};             // at kU and kV
  std::array<FullPoint<F>, 2> pulled_back_{};  // dual(U) and dual(V), on the fixed curve
  Point<F> difference_;                        // U - V, and in the end its image under the dual
};

// Finds the basis that a job's counters and scalars give. Each of P, Q and P - Q is
//
//   [cofactor][unit](U + [ratio]V),  or the same with U and V exchanged,
//
// where the cofactor is the order of the other torsion. Each costs two ladders of `bits` steps, and the
// cofactor's doublings or triplings. A singular curve or a point of the twist is a fault. The caller must
// still check that the result is a basis.
template <class F>
WARPSIDE_OUTLINE void decompress(Basis<F>& basis, const ChainPlan& plan, Torsion torsion,
                                 const Domain<F>& curve, const F& coefficient, const Jobs<F>& jobs, int bits,
                                 Faults<F>& faults, Pieces<F>& pieces) {
  const auto counter = [&](int point) {
    return jobs.gather([&](const ChainJob& job) { return job.counters[point]; });
  };
  Basis<F> generators;
  const auto find_generators = [&] {
    const Candidates<F> candidates(coefficient);
    generators = torsion == Torsion::kEven ? candidates.entangled(counter(kU))
                                           : candidates.numbered_pair(counter(kU), counter(kV));
    faults.note(ChainOutcome::kSingular, curve.is_singular());
    // With a point of the twist, the ladders would give noise, which may well have the right order.
    for (int point = kU; point <= kV; point++)
      faults.note(ChainOutcome::kWrongOrder, ~candidates.is_on_curve(generators[point]));
  };
  const Torsion cofactor = other_than(torsion);
  pieces.run_with(generators)([&] {
    pieces.run(find_generators);
    WARPSIDE_ROLLED
    for (int k = 0; k < 3; k++) {
      pieces.run([&] {
        Basis<F> ordered = generators;
        const auto is_swapped = ct::has_bit(jobs.gather([](const ChainJob& job) { return job.swaps; }), k);
        swap_if(is_swapped, ordered[kU], ordered[kV]);
        basis[k] = three_point_ladder(curve, ordered, jobs, ratio_scalar(k), bits);
      });
      pieces.run([&] {
        basis[k] =
            ladder(curve, basis[k], bits, [&](int i) { return scalar_bit<F>(jobs, unit_scalar(k), i); });
        multiply_by(curve, basis[k], prime_of(cofactor), plan.exponent_of(cofactor));
      });
    }
  });
}

}  // namespace warpside
