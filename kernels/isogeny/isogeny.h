// An isogeny of odd prime degree, whose cost depends on the candidates for the degree alone.
#pragma once

#include "kernels/isogeny/sqrt_velu.h"
#include "kernels/isogeny/velu.h"

namespace warpside {

// Replaces P by its image in the lanes of `apply`. The identity's factor of h is (X : Z), and exchanging X
// and Z makes up for its square. That gives (0 : 0) for the identity and for (0, 0), which are their own
// images.
template <class F>
WARPSIDE_OUTLINE void map_if(typename F::Mask apply, Point<F>& p, const Ratio<F>& h,
                             typename F::Mask with_identity) {
  Point<F> mapped = p;
  mapped.assign_if(with_identity, {p.z, p.x});
  mapped = image(mapped, h);
  p.assign_if(apply & ~mapped.is_collapsed(), mapped);
}

// In the lanes of `apply`, replaces the curve and `count` points by their images under the isogeny
// with the given kernel. The other lanes do the same work on whatever they hold, and keep nothing.
// Requires a kernel of order l, and a shape that is plain Velu or that SqrtVelu::apply accepts.
template <class F, class Method = SqrtVeluOnStack<F>>
WARPSIDE_OUTLINE void isogeny(Curve<F>& curve, Point<F>* points, int count, const Point<F>& kernel,
                              const Degree<typename F::Word>& l, IsogenyShape shape, typename F::Mask apply,
                              Pieces<F>& pieces, Method sqrt_velu = {}) {
  KernelValues<F> values;
  const auto start = [&] {
    const F one = F::encoded_one();
    values.count = count;
    values.for_curve = {one, one};
    for (int i = 0; i < count; i++) {
      values.points[i] = edwards(points[i]);
      values.for_points[i] = values.for_curve;
    }
  };
  const auto find_values = [&] {
    if (shape.babies == 0) return velu(values, curve, kernel, l);
    sqrt_velu.apply(values, curve, kernel, l, shape, pieces);
  };
  const auto finish = [&] {
    curve.assign_if(apply, codomain(curve, values.for_curve, l));
    // Where l is 3 mod 4, square-root Velu gives h a factor for the identity too.
    const auto with_identity = shape.babies == 0 ? F::Mask::none() : l.degree.is_set(1);
    for (int i = 0; i < count; i++) map_if(apply, points[i], values.for_points[i], with_identity);
  };
  pieces.run_with(values)([&] {
    pieces.run(start);
    pieces.run(find_values);
    pieces.run(finish);
  });
}

}  // namespace warpside
