// Which primes divide the order of a point, by a product tree. Only for points of public curves.
#pragma once

#include <array>

#include "kernels/isogeny/chain.h"

namespace warpside {

// For each prime l among [first, end), from the largest down, calls visit(index of l, a generator of
// the group of [(p + 1) / l]P), until that returns false.
template <class F, class Visit>
WARPSIDE_OUTLINE void for_each_prime_part(const Plan& plan, const Curve<F>& curve, const Point<F>& p,
                                          int first, int end, Visit visit) {
  // A node's point has been multiplied by every prime but [first, end).
  struct Node {
    Point<F> point;
    int first;
    int end;
  };
  static_assert(kMaxPrimes <= 256);
  std::array<Node, 9> stack;
  stack[0] = {times_four(curve, p), first, end};
  multiply(curve, stack[0].point, plan, 0, first);
  multiply(curve, stack[0].point, plan, end, plan.prime_count);

  for (int depth = 0; depth >= 0;) {
    Node& node = stack[depth];
    if (node.end - node.first == 1) {
      if (!visit(node.first, node.point)) return;
      depth--;
      continue;
    }
    const int middle = (node.first + node.end) / 2;
    Node& upper = stack[++depth];
    upper = {node.point, middle, node.end};
    multiply(curve, upper.point, plan, node.first, middle);
    multiply(curve, node.point, plan, middle, node.end);
    node.end = middle;
  }
}

// Those of `lanes` in which P is not the identity. The curve is public, and the point is either
// public too or serves nothing else, so its order reveals no secret.
template <class F>
WARPSIDE_INLINE typename F::Mask survives(const Point<F>& p, typename F::Mask lanes) {
  return ct::declassify(lanes & ~p.is_identity());
}

}  // namespace warpside
