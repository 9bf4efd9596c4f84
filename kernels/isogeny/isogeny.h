// An isogeny of odd prime degree, whose cost depends on the candidates for the degree alone.
#pragma once

#include "kernels/isogeny/sqrt_velu.h"
#include "kernels/isogeny/velu.h"

namespace warpside {

// In the lanes of `apply`, replaces the curve and `count` points by their images under the isogeny
// with the given kernel. The other lanes do the same work on whatever they hold, and keep nothing.
// Requires a kernel of order l, and 4 * shape.babies * shape.giants < l.smallest.
template <class F>
WARPSIDE_OUTLINE void isogeny(Curve<F>& curve, Point<F>* points, int count, const Point<F>& kernel,
                              const Degree<typename F::Word>& l, IsogenyShape shape, typename F::Mask apply) {
  const F one = F::encoded_one();
  KernelValues<F> values;
  values.count = count;
  values.for_curve = {one, one};
  for (int i = 0; i < count; i++) {
    values.points[i] = edwards(points[i]);
    values.for_points[i] = values.for_curve;
  }

  if (shape.babies == 0) {
    velu(values, curve, kernel, l, 0);
  } else {
    // The odd multiples that square-root Velu leaves are the negatives of the first even ones.
    const Point<F> doubled = twice(curve, edwards(kernel));
    SqrtVelu<F>::apply(values, curve, kernel, doubled, shape);
    velu(values, curve, doubled, l, 2 * shape.babies * shape.giants);
  }

  curve.assign_if(apply, codomain(curve, values.for_curve, l));
  for (int i = 0; i < count; i++) points[i].assign_if(apply, image(points[i], values.for_points[i]));
}

}  // namespace warpside
