// Which primes divide the order of a point, by a product tree. Its time reveals that order.
#pragma once

#include <array>
#include <bit>

#include "kernels/isogeny/addition_chain.h"

namespace warpside {

// For each prime l among [first, end), from the largest down, calls visit(index of l, a generator of
// the group of [(p + 1) / l]P), until that returns false. One call of draw() gives P.
template <class F, class Draw, class Visit>
WARPSIDE_OUTLINE void for_each_prime_part(const Plan& plan, const Curve<F>& curve, Draw draw, int first,
                                          int end, Pieces<F>& pieces, Visit visit) {
  // A node's point has been multiplied by every prime but [first, end).
  struct Node {
    Point<F> point;
    int first;
    int end;
  };
  std::array<Node, std::bit_width(unsigned{F::Field::kPrimes}) + 1> stack;
  int depth = 0;

  const auto take_top_node = [&] {
    Node& node = stack[depth];
    if (node.end - node.first == 1) {
      depth = visit(node.first, node.point) ? depth - 1 : -1;
      return;
    }
    const int middle = (node.first + node.end) / 2;
    Node& upper = stack[depth + 1];
    pieces.run([&] { upper = {node.point, middle, node.end}; });
    multiply(curve, upper.point, plan, node.first, middle, pieces);
    multiply(curve, node.point, plan, middle, node.end, pieces);
    pieces.run([&] {
      node.end = middle;
      depth++;
    });
  };
  pieces.run_with(stack, depth)([&] {
    pieces.run([&] { stack[0] = {draw(), first, end}; });
    clear_twos(curve, stack[0].point, plan, pieces);
    multiply(curve, stack[0].point, plan, 0, first, pieces);
    multiply(curve, stack[0].point, plan, end, plan.prime_count, pieces);
    pieces.run_while([&] { return depth >= 0; }, take_top_node);
  });
}

// Those of `lanes` in which P is not the identity. The point serves nothing else. Every valid curve has the
// same group, so the order of a secret random point says nothing of which curve it is. The fixed points of
// a derandomized set do, and so its input curves are not secret.
template <class F>
WARPSIDE_INLINE typename F::Mask survives(const Point<F>& p, typename F::Mask lanes) {
  return ct::declassify(lanes & ~p.is_identity());
}

}  // namespace warpside
