// Compression of the image of a fixed basis: sections 4 and 5 of the compression paper.
//
// The codomain has points U and V that counters pick. The dual pulls them back to the fixed curve, where
// their pairings with the basis give the matrix between the two bases. The codomain and the matrix are the
// output. They give away the scalar (docs/chains.md), so nothing after the walk is kept secret.
#pragma once

#include "kernels/chain/pairing.h"
#include "kernels/chain/walk.h"

namespace warpside {

// The candidates for U and V on the curve with the coefficient A.
template <class F>
class Candidates {
  using Word = typename F::Word;

 public:
  WARPSIDE_INLINE explicit Candidates(const F& coefficient) : a_(coefficient) {}

  // Z^3 y^2.
  [[nodiscard]] WARPSIDE_OUTLINE F right_side(const Point<F>& p) const {
    return p.x * (p.x * (p.x + a_ * p.z) + square(p.z));
  }

  // Section 4.2. For t = (1 + i) r, U has x = -A / (1 + t^2), and V has t^2 times that.
  [[nodiscard]] WARPSIDE_OUTLINE Basis<F> entangled(Word r) const {
    const F t = small<F>(r, r);
    const F one = whole<F>(1);
    const F tt = square(t);
    const Point<F> u{negative(a_), F(one + tt)};
    const Point<F> v{u.x * tt, u.z};
    return {u, v, {right_side(u) * square(one + t), u.z * square(u.x - v.x)}};
  }

  // Section 4.3: the abscissa r + i.
  [[nodiscard]] WARPSIDE_INLINE static Point<F> plain(Word r) {
    return {small<F>(r, broadcast<Word>(1)), whole<F>(1)};
  }

  // Section 4.1: x(U - V) and x(U + V) are the roots of a quadratic.
  [[nodiscard]] WARPSIDE_OUTLINE Basis<F> completed(Word first, Word second) const {
    const Point<F> u = plain(first);
    const Point<F> v = plain(second);
    const F product = u.x * v.x;
    const F half(a_ * product + square_root(right_side(u) * right_side(v)));
    return {u, v, {F((product + u.z) * (u.x + v.x) + F(half + half)), square(u.x - v.x)}};
  }

 private:
  F a_;
};

template <class F>
class Compression {
  using Word = typename F::Word;
  using Mask = typename F::Mask;

 public:
  // After a walk whose degree is the whole power of the other prime.
  WARPSIDE_INLINE Compression(const ChainPlan& plan, const uint32_t* tables, int prime, const Walk<F>& walk,
                              const F& coefficient, Faults<F>& faults, Pieces<F>& pieces)
      : plan_(plan),
        tables_(tables),
        prime_(prime),
        walk_(walk),
        candidates_(coefficient),
        logarithms_(plan.pairings[prime - 2], tables, prime),
        faults_(faults),
        pieces_(pieces) {}

  WARPSIDE_OUTLINE void run(const Jobs<F>& jobs) {
    pieces_.run_with(counters_, pulled_, difference_)([&] {
      prime_ == 2 ? pieces_.run([&] { find_entangled(); }) : find_by_descent();
      pieces_.run([&] {
        walk_.pull_back(difference_);
        pulled_[1].orient(pulled_[0], difference_);
        for (int k = 0; k < 2; k++)
          jobs.scatter(counters_[k], [&](ChainJob& job, uint32_t counter) { job.counters[k] = counter; });
      });
      WARPSIDE_ROLLED
      for (int slot = 0; slot < 4; slot++) {
        pieces_.run([&] {
          logarithms_.find(Pairings<F>(plan_, tables_, prime_, pulled_[slot / 2]).with(slot % 2), jobs, slot);
        });
      }
    });
  }

 private:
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

  WARPSIDE_OUTLINE void pull_back(int k, Point<F> p) {
    walk_.pull_back(p);
    pulled_[k] = FullPoint<F>::above(p);
  }

  // Two entangled points of the curve whose abscissas are not squares generate all the even torsion.
  WARPSIDE_OUTLINE void find_entangled() {
    Basis<F> basis;
    count_until(counters_[0], Mask::all(), [&](Mask lanes) {
      basis = candidates_.entangled(counters_[0]);
      const Mask is_no_double = ct::declassify(lanes & ~is_square(basis[0].x * basis[0].z));
      return F::any_vartime(is_no_double)
                 ? is_no_double & is_square(candidates_.right_side(basis[0]) * basis[0].z)
                 : Mask::none();
    });
    for (int k = 0; k < 2; k++) pull_back(k, basis[k]);
    difference_ = basis[2];
  }

  // A point's cubic characters under the two tangents are its coordinates modulo 3.
  WARPSIDE_OUTLINE void find_by_descent() {
    std::array<Word, 2> of_u{};
    pieces_.run_with(of_u)([&] {
      next_point(0, [&](const Pairings<F>& at_u) {
        for (int side = 0; side < 2; side++) of_u[side] = cubic_character(at_u.last_line(side));
        return ~ct::is_zero<Word>(of_u[0] | of_u[1]);
      });
      pieces_.run([&] { counters_[1] = counters_[0]; });
      next_point(1, [&](const Pairings<F>& at_v) {
        const F determinant =
            power(at_v.last_line(0), of_u[1]) * power(at_v.last_line(1), of_u[0]).conjugate();
        return ~ct::is_zero(cubic_character(determinant));
      });
      pieces_.run([&] { difference_ = candidates_.completed(counters_[0], counters_[1])[2]; });
    });
  }

  template <class Passes>
  WARPSIDE_INLINE void next_point(int k, Passes passes) {
    Mask lanes = Mask::none();
    const auto try_next = [&] {
      count_until(counters_[k], lanes, [&](Mask /*lanes*/) {
        return is_square(candidates_.right_side(Candidates<F>::plain(counters_[k])));
      });
      pull_back(k, Candidates<F>::plain(counters_[k]));
      lanes = lanes & faults_.none() & ~passes(Pairings<F>(plan_, tables_, 3, pulled_[k]));
    };
    pieces_.run_with(lanes)([&] {
      pieces_.run([&] { lanes = faults_.none(); });
      pieces_.run_while([&] { return F::any_vartime(lanes); }, try_next);
    });
  }

  // As a digit: 0, or one or two thirds of the window's size, which are odd and even.
  [[nodiscard]] WARPSIDE_OUTLINE Word cubic_character(F x) const {
    raise(x, 2, plan_.torsion[0].exponent);
    raise(x, 3, plan_.torsion[1].exponent - 1);
    return logarithms_.digit_of(x);
  }

  WARPSIDE_OUTLINE static F power(const F& x, Word character) {
    return select(ct::is_zero(character), F::encoded_one(),
                  select(ct::has_bit(character, 0), x, x.conjugate()));
  }

  const ChainPlan& plan_;
  const uint32_t* tables_;
  int prime_;
  const Walk<F>& walk_;
  Candidates<F> candidates_;
  Logarithms<F> logarithms_;
  Faults<F>& faults_;
  Pieces<F>& pieces_;
  std::array<Word, 2> counters_{};
  std::array<FullPoint<F>, 2> pulled_{};  // U and V, back on the fixed curve
  Point<F> difference_;                   // U - V
};

// Finds the basis of the torsion of `prime` that a job's counters and scalars give. It is yet to be checked.
template <class F>
WARPSIDE_OUTLINE void decompress(Basis<F>& basis, const ChainPlan& plan, int prime, const Domain<F>& curve,
                                 const F& coefficient, const Jobs<F>& jobs, int bits, Faults<F>& faults,
                                 Pieces<F>& pieces) {
  const auto counter = [&](int k) {
    return jobs.gather([&](const ChainJob& job) { return job.counters[k]; });
  };
  Basis<F> generators;
  const auto find_generators = [&] {
    const Candidates<F> candidates(coefficient);
    generators = prime == 2 ? candidates.entangled(counter(0)) : candidates.completed(counter(0), counter(1));
    faults.note(ChainOutcome::kSingular, curve.is_singular());
    // With a point of the twist, the ladders would give noise, which may well have the right order.
    for (int k = 0; k < 2; k++)
      faults.note(ChainOutcome::kWrongOrder,
                  ~is_square(candidates.right_side(generators[k]) * generators[k].z));
  };
  pieces.run_with(generators)([&] {
    pieces.run(find_generators);
    WARPSIDE_ROLLED
    for (int k = 0; k < 3; k++) {
      pieces.run([&] {
        Basis<F> ordered = generators;
        swap_if(ct::has_bit(jobs.gather([](const ChainJob& job) { return job.swaps; }), k), ordered[0],
                ordered[1]);
        basis[k] = three_point_ladder(curve, ordered, jobs, 2 * k + 1, bits);
      });
      pieces.run([&] {
        basis[k] = ladder(curve, basis[k], jobs, 2 * k, bits);
        multiply_by(curve, basis[k], 5 - prime, plan.torsion[3 - prime].exponent);
      });
    }
  });
}

}  // namespace warpside
