// Points of full order for the derandomized action: section 6 of the side-channel paper.
//
// The candidates are Elligator's images of 2, 3, 4, ..., so the search depends on the public curve
// alone. Most candidates lack a small prime, so each is screened for those before the dearer check
// of the rest.
#pragma once

#include "kernels/isogeny/elligator.h"
#include "kernels/isogeny/order.h"

namespace warpside {

template <class F>
WARPSIDE_INLINE Point<F> candidate_point(const Curve<F>& curve, typename F::Word number,
                                         typename F::Mask on_twist) {
  return elligator(curve, F::from_representative({number + 2}),
                   F::from_representative({broadcast<typename F::Word>(1)}), on_twist);
}

// Those of `lanes` in which the order of draw() has every prime among [first, end) that the plan uses.
template <class F, class Draw>
WARPSIDE_INLINE typename F::Mask has_every_prime(const Plan& plan, const Curve<F>& curve, Draw draw,
                                                 int first, int end, typename F::Mask lanes,
                                                 Pieces<F>& pieces) {
  auto lacking = F::Mask::none();
  pieces.run_with(lacking)([&] {
    for_each_prime_part(plan, curve, draw, first, end, pieces, [&](int index, const Point<F>& part) {
      if (plan.groups[index].bound > 0) lacking = ~survives(part, lanes & ~lacking);
      return F::any_vartime(lanes & ~lacking);
    });
  });
  return lanes & ~lacking;
}

}  // namespace warpside
