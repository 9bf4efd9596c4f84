// Public-key validation, after section 5 of Castryck, Lange, Martindale, Panny and Renes, "CSIDH" (2018).
//
// If p + 1 kills a point whose order exceeds 4 sqrt(p), the Hasse interval leaves no group order but
// p + 1, and the curve is supersingular. If p + 1 does not kill it, the curve is ordinary. Either
// verdict is a proof; a point of small order gives neither.
#pragma once

#include <array>

#include "kernels/isogeny/chacha.h"
#include "kernels/isogeny/chain.h"

namespace warpside {

template <class F>
struct Verdict {
  typename F::Mask supersingular;
  typename F::Mask ordinary;
};

// Tries the point p on the nonsingular curves in the lanes of `undecided`.
template <class F>
WARPSIDE_OUTLINE Verdict<F> examine_order(const Plan& plan, const Curve<F>& curve, const Point<F>& p,
                                          typename F::Mask undecided) {
  using Word = typename F::Word;
  // The curve is public and the point serves nothing else, so its order reveals no secret.
  const auto survives = [&](const Point<F>& q) { return ct::declassify(undecided & ~q.is_identity()); };

  // A product tree, depth first. The order of a node's point has no primes but [first, end).
  struct Node {
    Point<F> point;
    int first;
    int end;
  };
  static_assert(kMaxPrimes <= 256);
  std::array<Node, 9> stack;
  stack[0] = {times_four(curve, p), plan.validation.first_prime, plan.prime_count};
  multiply(curve, stack[0].point, plan, 0, plan.validation.first_prime);

  Verdict<F> verdict{F::Mask::none(), F::Mask::none()};
  Word log2_order{};
  for (int depth = 0; depth >= 0 && F::any_vartime(undecided);) {
    Node& node = stack[depth];
    if (node.end - node.first > 1) {
      const int middle = (node.first + node.end) / 2;
      Node& upper = stack[++depth];
      upper = {node.point, middle, node.end};
      multiply(curve, upper.point, plan, node.first, middle);
      multiply(curve, node.point, plan, middle, node.end);
      node.end = middle;
      continue;
    }
    log2_order += survives(node.point).bits & broadcast<Word>(plan.primes[node.first].log2_degree);
    if (node.end == plan.prime_count) {  // The first leaf.
      multiply(curve, node.point, plan, node.first, node.end);
      verdict.ordinary = survives(node.point);
      undecided = undecided & ~verdict.ordinary;
    }
    const auto proved = undecided & ~ct::less(log2_order, broadcast<Word>(plan.validation.log2_order));
    verdict.supersingular = verdict.supersingular | proved;
    undecided = undecided & ~proved;
    depth--;
  }
  return verdict;
}

}  // namespace warpside
