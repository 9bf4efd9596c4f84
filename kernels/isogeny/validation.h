// Public-key validation, after section 5 of Castryck, Lange, Martindale, Panny and Renes, "CSIDH" (2018).
//
// If p + 1 kills a point whose order exceeds 4 sqrt(p), the Hasse interval leaves no group order but
// p + 1, and the curve is supersingular. If p + 1 does not kill it, the curve is ordinary. Either
// verdict is a proof; a point of small order gives neither.
//
// The order need not be found if the point is random. An ordinary curve has p + 1 - t points, with
// 0 < |t| <= 2 sqrt(p), so a point that p + 1 kills is killed by t too. Its group is Z/m x Z/n with m
// dividing p - 1, so there are at most 2 |t| such points, and the same holds for its twist. A random point is
// therefore one of them with a chance of at most 8 / sqrt(p). Where that is below 2^-128 and the peer cannot
// predict the point, the plan asks for no order at all, and the tree of order.h is one pass over the primes.
// A small p whose odd primes are too few for a proof gets the same test, with enough points to reach 2^-128.
//
// An action takes that test almost for free. Its first kernel is a random point times all of p + 1 but the
// kernel's degree, so one more small multiplication gives the answer. That point comes from Elligator, on the
// side that the key asks for. Each side has at most about 2 sqrt(p) abscissas that pass, and Elligator gives
// any one with a chance of at most 8 / p, so an ordinary curve passes with a chance of about 16 / sqrt(p). A
// job that fails takes no step, and goes on to the separate validation, which finds the cause. The two
// chances together are below 2^-128 from 267 bits on.
#pragma once

#include "kernels/isogeny/jacobi.h"
#include "kernels/isogeny/job.h"
#include "kernels/isogeny/order.h"

namespace warpside {

template <class F>
struct Verdict {
  typename F::Mask supersingular;
  typename F::Mask ordinary;
};

template <class F>
WARPSIDE_INLINE typename F::Mask is_singular(const Curve<F>& curve) {
  return curve.a.is_zero() | curve.d.is_zero();
}

// Tries the point that draw() gives on the nonsingular curves in the lanes of `active`.
template <class F, class Draw>
WARPSIDE_OUTLINE Verdict<F> examine_order(const Plan& plan, const Curve<F>& curve, Draw draw,
                                          typename F::Mask active, Pieces<F>& pieces) {
  using Word = typename F::Word;
  Verdict<F> verdict{F::Mask::none(), F::Mask::none()};
  Word log2_order{};
  const auto undecided = [&] { return active & ~(verdict.supersingular | verdict.ordinary); };
  const auto visit = [&](int index, Point<F> part) {
    log2_order += survives(part, undecided()).bits & broadcast<Word>(plan.primes[index].log2_degree);
    if (index == plan.prime_count - 1) {  // The first part, so this is settled before any proof.
      multiply(curve, part, Degree<Word>(plan.primes[index]));
      verdict.ordinary = survives(part, undecided());
    }
    const auto proved = undecided() & ~ct::less(log2_order, broadcast<Word>(plan.validation.log2_order));
    verdict.supersingular = verdict.supersingular | proved;
    return F::any_vartime(undecided());
  };
  pieces.run_with(verdict, log2_order)([&] {
    for_each_prime_part(plan, curve, draw, plan.validation.first_prime, plan.prime_count, pieces, visit);
  });
  return verdict;
}

// Those of the supersingular curves in `lanes` that have three points of order 2, which is to say that
// A^2 - 4 is a square. Isogenies of odd degree keep that number, and A = 0 has one, so no key leads to such a
// curve. They exist only if 8 divides p + 1. The answer is the same for every valid curve, and the caller is
// told of any other.
template <class F>
WARPSIDE_INLINE typename F::Mask on_surface(const Plan& plan, const Curve<F>& curve, typename F::Mask lanes) {
  if (plan.twos == 2) return F::Mask::none();
  return ct::declassify(lanes & is_square(curve.a * curve.d));
}

template <class Word>
WARPSIDE_INLINE ct::Mask<Word> first_test_is(FirstTest state, const Pack<Word, ActionJob>& jobs) {
  return ct::equal(jobs.gather([](const ActionJob& job) { return static_cast<uint8_t>(job.first_test); }),
                   broadcast<Word>(static_cast<uint8_t>(state)));
}

template <class Word>
WARPSIDE_INLINE void set_first_test(FirstTest state, const Pack<Word, ActionJob>& jobs,
                                    ct::Mask<Word> lanes) {
  jobs.scatter(lanes.as_bit(), [&](ActionJob& job, uint32_t is_set) {
    if (is_set != 0) job.first_test = state;
  });
}

// Settles the first test of the jobs in `lanes`, given a random point times all of p + 1 but the prime l.
//
// Only the verdict is made public, and it is the same for every key. Whether the point is killed is not: a
// singular curve has p + 1 points on one side and p - 1 on the other, and so there it would give away a sign.
template <class F>
WARPSIDE_OUTLINE void take_first_test(const Plan& plan, const Pack<typename F::Word, ActionJob>& jobs,
                                      typename F::Mask lanes, const Curve<F>& curve, Point<F> point,
                                      const Degree<typename F::Word>& l) {
  multiply(curve, point, l);
  const auto supersingular = ct::declassify(lanes & point.is_identity() & ~is_singular(curve));
  set_first_test(FirstTest::kFailed, jobs, lanes);
  set_first_test(FirstTest::kNotNeeded, jobs, supersingular & ~on_surface(plan, curve, supersingular));
}

}  // namespace warpside
