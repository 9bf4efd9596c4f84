// The kernels take constant time, so these loops need no meaningful operands.
#pragma once

#include <array>

#include "bench/loops.h"
#include "host/devices/cpu/current_modulus.h"
#include "kernels/isogeny/isogeny.h"
#include "kernels/isogeny/jacobi.h"

namespace warpside::bench {

template <class T>
WARPSIDE_INLINE void keep(T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

// Two independent chains, as the curve formulas have.
template <class F, class Step>
void repeat(int times, Step step) {
  std::array<F, 10> x;
  for (F& element : x) element = F::encoded_one();
  for (int i = 0; i < times; i++) step(x[i % 2], &x[2]);
  keep(x);
}

template <class F>
constexpr Loops loops_of() {
  return {[](const Modulus& p) { make_current<typename F::Backend>(p); },
          [](int times) { repeat<F>(times, [](F& x, const F* y) { x *= *y; }); },
          [](int times) { repeat<F>(times, [](F& x, const F* /*y*/) { x.square_in_place(); }); },
          [](int times) {
            repeat<F>(times, [](F& x, const F* y) { F::Backend::add(x.limbs, y->limbs, y->limbs); });
          },
          [](int times) { repeat<F>(times, [](F& x, const F* y) { x = dot(y, y, 1, 8); }); },
          [](int times) { repeat<F>(times, [](F& x, const F* y) { x.assign_if(is_square(x), *y); }); },
          [](const Prime& degree, int images, IsogenyShape shape) {
            const F one = F::encoded_one();
            Curve<F> curve{one, one, one};
            std::array<Point<F>, kMaxImages> points;
            for (Point<F>& point : points) point = {one, one};
            Pieces<F> pieces;
            isogeny(curve, points.data(), images, Point<F>{one, one}, Degree<typename F::Word>(degree), shape,
                    F::Mask::all(), pieces, SqrtVeluOnStack<F, true>{});
            keep(curve);
            keep(points);
          }};
}

template <template <class> class B, class... Field>
constexpr std::array<Loops, sizeof...(Field)> make_loops(FieldList<Field...> /*fields*/) {
  return {loops_of<Fp<B<Field>>>()...};
}

}  // namespace warpside::bench
