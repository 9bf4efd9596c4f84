// An isogeny of odd prime degree, whose cost depends on the candidates for the degree alone.
#pragma once

#include "kernels/isogeny/sqrt_velu.h"
#include "kernels/isogeny/velu.h"

namespace warpside {

// In the lanes of `apply`, replaces the curve and `count` points by their images under the isogeny
// with the given kernel. The other lanes do the same work on whatever they hold, and keep nothing.
// Requires a kernel of order l, and 4 * shape.babies * shape.giants < l.smallest.
template <class F, class Method = SqrtVeluOnStack<F>>
WARPSIDE_OUTLINE void isogeny(Curve<F>& curve, Point<F>* points, int count, const Point<F>& kernel,
                              const Degree<typename F::Word>& l, IsogenyShape shape, typename F::Mask apply,
                              Pieces<F>& pieces, Method sqrt_velu = {}) {
  KernelValues<F> values;
  // The odd multiples that square-root Velu leaves are the negatives of the first even ones.
  Point<F> generator;
  const auto start = [&] {
    const F one = F::encoded_one();
    values.count = count;
    values.for_curve = {one, one};
    for (int i = 0; i < count; i++) {
      values.points[i] = edwards(points[i]);
      values.for_points[i] = values.for_curve;
    }
    generator = shape.babies == 0 ? kernel : times_two(curve, kernel);
  };
  const auto finish = [&] {
    curve.assign_if(apply, codomain(curve, values.for_curve, l));
    for (int i = 0; i < count; i++) points[i].assign_if(apply, image(points[i], values.for_points[i]));
  };
  pieces.run_with(values, generator)([&] {
    pieces.run(start);
    if (shape.babies > 0)
      pieces.run([&] { sqrt_velu.apply(values, curve, kernel, generator, shape, pieces); });
    pieces.run([&] { velu(values, curve, generator, l, 2 * shape.babies * shape.giants); });
    pieces.run(finish);
  });
}

}  // namespace warpside
