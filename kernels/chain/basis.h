// What a public basis says: its curve, whether it is a basis at all, and where its points of order 2 lie.
#pragma once

#include "kernels/chain/multiples.h"
#include "kernels/chain/weil_pairing.h"

namespace warpside {

// A = (1 - e2)^2 / (4 e3) - e1, in the elementary symmetric functions of the three abscissas. Requires
// that the points have one denominator. Only a basis of order 2 holds (0, 0), and then A = -e1.
template <class F>
WARPSIDE_OUTLINE Curve<F> curve_through(const Basis<F>& basis) {
  const F& z = basis[0].z;
  const F sum(basis[0].x + basis[1].x);
  const F product = basis[0].x * basis[1].x;
  const F four_e3 = whole<F>(4) * (product * basis[2].x);
  const F e2(product + sum * basis[2].x);
  const auto holds_zero = four_e3.is_zero();
  const F top = select(holds_zero, F::zero(), square(square(z) - e2));
  const F bottom = select(holds_zero, z, four_e3);
  return Curve<F>::from_montgomery(F(top - bottom * (sum + basis[2].x)), bottom * z);
}

// Records the first fault of each lane.
template <class F>
class Faults {
 public:
  WARPSIDE_INLINE void note(ChainOutcome fault, typename F::Mask lanes) {
    first_ = ct::select(lanes & none(), broadcast<Word>(static_cast<uint8_t>(fault)), first_);
  }

  [[nodiscard]] WARPSIDE_INLINE typename F::Mask none() const { return ct::is_zero(first_); }

  WARPSIDE_INLINE void store(const Jobs<F>& jobs) const {
    jobs.scatter(first_,
                 [](ChainJob& job, uint32_t fault) { job.outcome = static_cast<ChainOutcome>(fault); });
  }

 private:
  using Word = typename F::Word;
  Word first_{};
};

// Checks that P and Q generate the points of order `exponents`. Gives the multiple of Q of each small
// prime order.
template <class F>
WARPSIDE_OUTLINE void check_basis(const Domain<F>& curve, const Basis<F>& basis,
                                  const DegreeExponents& exponents, Faults<F>& faults,
                                  std::array<Point<F>, kChainPrimes>& prime_order_points) {
  faults.note(ChainOutcome::kSingular, curve.is_singular());
  if (exponents[0] != 1 || has_odd_prime<F>(exponents))
    faults.note(ChainOutcome::kWrongOrder, basis[2].x.is_zero());
  // Only a pairing needs P - Q.
  using Points = std::array<Point<F>, HasLargePrimes<F> ? 3 : 2>;
  Points squarefree;
  for (size_t i = 0; i < squarefree.size(); i++) squarefree[i] = basis[i];
  for (Point<F>& p : squarefree)
    multiply_by_powers(curve, p, [&](int k) { return larger(exponents[k] - 1, 0); });

  auto dependent = F::Mask::none();
  WARPSIDE_ROLLED
  for (int k = 0; k < kPrimesOf<F>; k++) {
    if (exponents[k] == 0) continue;
    Points of_prime_order = squarefree;
    for (Point<F>& p : of_prime_order)
      multiply_by_powers(curve, p, [&](int other) { return other != k && exponents[other] > 0 ? 1 : 0; });
    WARPSIDE_ROLLED
    for (int i = kP; i <= kQ; i++) {
      Point<F> times_prime = of_prime_order[i];
      multiply_by(curve, times_prime, prime_in<F>(k));
      faults.note(ChainOutcome::kWrongOrder,
                  of_prime_order[i].is_identity() | ~times_prime.is_identity() | times_prime.x.is_zero());
    }
    if constexpr (HasLargePrimes<F>) {
      if (k >= kChainPrimes) {
        dependent = dependent | are_dependent(curve, of_prime_order, prime_in<F>(k));
        continue;
      }
    }
    prime_order_points[k] = of_prime_order[1];
    for (int multiple = 1; 2 * multiple <= chain_prime(k); multiple++) {
      Point<F> q = of_prime_order[1];
      if (multiple > 1) multiply_by(curve, q, multiple);
      dependent = dependent | F(of_prime_order[0].x * q.z - of_prime_order[0].z * q.x).is_zero();
    }
  }
  faults.note(ChainOutcome::kDependent, dependent);
}

// The isomorphism x -> (x - shift) / scale that takes a point of order 2 to (0, 0). The formulas of degree
// 2 and 4 fail on a kernel that holds (0, 0), and no P + [s]Q has Q's point of order 2 in its group.
template <class F>
class Relocation {
 public:
  Relocation() = default;
  WARPSIDE_OUTLINE Relocation(const Point<F>& of_order_two, Faults<F>& faults)
      : shift_(of_order_two.x * inverse(of_order_two.z)) {
    const F one = whole<F>(1);
    const F squared = select(shift_.is_zero(), one, F(square(shift_) - one));
    scale_ = select(shift_.is_zero(), one, square_root(squared));
    faults.note(ChainOutcome::kNoModel, ~F(square(scale_) - squared).is_zero());
  }

  WARPSIDE_OUTLINE void apply(Domain<F>& curve) const {
    const F top(curve.coefficient() + whole<F>(3) * shift_ * curve.e);
    curve = Domain<F>::affine(Curve<F>::from_montgomery(top, scale_ * curve.e));
  }
  WARPSIDE_OUTLINE void apply(Point<F>& p) const { p = {F(p.x - shift_ * p.z), scale_ * p.z}; }
  WARPSIDE_OUTLINE void undo(Point<F>& p) const { p.x = F(scale_ * p.x + shift_ * p.z); }

 private:
  F shift_;
  F scale_;
};

}  // namespace warpside
