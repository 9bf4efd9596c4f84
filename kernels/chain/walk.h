// An isogeny of smooth degree as a chain of small ones: Algorithm 1 of LeGrow, Koziel and Azarderakhsh,
// "Multiprime Strategies for Serial Evaluation of eSIDH-Like Isogenies".
//
// A walk has up to four legs, each with a kernel point and a strategy: one for the power of 2, and then
// either one for all odd primes together, or in the split-prime form one for each. A field with large
// primes has no split-prime form, since every waiting kernel would have to go through their costly steps.
#pragma once

#include "kernels/chain/basis.h"
#include "kernels/chain/large_isogeny.h"
#include "kernels/chain/small_isogeny.h"
#include "kernels/common/pieces.h"
#include "kernels/isogeny/strategy.h"

namespace warpside {

// How far a walk has come. This is what a pause must save of it.
template <class F>
struct WalkState {
  Domain<F> curve;
  // The multiple of Q of each prime order. For 5 and 7, its images are the dual's kernels.
  std::array<Point<F>, kChainPrimes> prime_order_points;
  int live = 0;
  std::array<Point<F>, kMaxImages + kChainPrimes> stack;
  // The degrees of the steps whose duals the trail holds, and their elements in all.
  int taken_count = 0;
  std::array<uint8_t, 2 * kMaxChainSteps> taken;
  int trail_end = 0;
};

template <class F>
class Walk {
  using Small = SmallIsogeny<F>;

 public:
  WalkState<F> state;

  // `trail` has room for shape.trail_size() elements.
  WARPSIDE_INLINE Walk(const ChainPlan& plan, const ChainShape& shape, typename F::Sum* trail,
                       Pieces<F>& pieces)
      : plan_(plan), shape_(shape), trail_(trail), pieces_(pieces) {}

  // Replaces the curve and `count` points by their images. A fixed walk in the split-prime form does not
  // read the basis. Any other fixed walk takes the whole basis of its side.
  WARPSIDE_OUTLINE void run(const Basis<F>& basis, const Jobs<F>& jobs, Point<F>* points, int count) {
    carried_ = points;
    carried_count_ = count;
    // The kernel points wait on the stack, the last leg's at the bottom.
    if (shape_.is_split) {
      for (int k = kChainPrimes - 1; k >= 0; k--) pieces_.run([&] { push_component(basis, jobs, k); });
    } else {
      pieces_.run([&] {
        state.stack[state.live++] = three_point_ladder(state.curve, basis, jobs, 0, shape_.bits[0]);
        if constexpr (HasLargePrimes<F>) {
          const DegreeExponents& order =
              shape_.is_fixed ? plan_.side_of(shape_.exponents).exponents : shape_.exponents;
          multiply_by_powers(state.curve, state.stack[0],
                             [&](int k) { return order[k] - shape_.exponents[k]; });
        }
      });
      if (shape_.exponents[0] > 0 && has_odd_prime<F>(shape_.exponents)) {
        pieces_.run([&] {
          state.stack[state.live++] = state.stack[0];
          multiply_by_powers(state.curve, state.stack[1],
                             [&](int k) { return k > 0 ? shape_.exponents[k] : 0; });
        });
      }
    }
    run_leg(plan_.torsion[0].steps);
    if (!shape_.is_split) run_leg(plan_.odd_steps);
    if constexpr (HasLargePrimes<F>) run_leg(plan_.twist_steps);
    for (int k = 1; k < kChainPrimes && shape_.is_split; k++) run_leg(plan_.torsion[k].steps);
  }

  // Applies the dual of the whole walk.
  WARPSIDE_OUTLINE void pull_back(Point<F>& p) const {
    const typename F::Sum* dual = trail_ + state.trail_end;
    for (int i = state.taken_count - 1; i >= 0; i--) {
      dual -= elements_of_map(state.taken[i]);
      Small::apply_dual(dual, p, state.taken[i]);
    }
  }

 private:
  // The part of the kernel whose order is a power of prime k.
  WARPSIDE_OUTLINE void push_component(const Basis<F>& given, const Jobs<F>& jobs, int k) {
    if (shape_.exponents[k] == 0) return;
    const TorsionPlan& torsion = plan_.torsion[k];
    Basis<F> basis;
    for (int i = 0; i < 3; i++) basis[i] = shape_.is_fixed ? point_at<F>(torsion.basis[i]) : given[i];
    Point<F>& kernel = state.stack[state.live++];
    kernel = three_point_ladder(state.curve, basis, jobs, k, shape_.bits[k]);
    multiply_by_powers(state.curve, kernel, [&](int other) {
      if (shape_.is_fixed) return other == k ? torsion.exponent - shape_.exponents[k] : 0;
      return other == k ? 0 : shape_.exponents[other];
    });
  }

  // Runs as many steps of each prime as the degree has, under what is left of the strategy without the
  // others. An odd power of 2 starts with a step of degree 2.
  WARPSIDE_OUTLINE void run_leg(const Steps& all) {
    Steps steps;
    steps.size = 0;
    DegreeExponents left = shape_.exponents;
    int depth = 0;
    for (int i = 0; i < all.size; i++) {
      depth = smaller(depth, all.depths[i]);
      const int k = prime_of_step(all.degrees[i]);
      if (left[k] == 0) continue;
      const int degree = k == 0 && left[k] % 2 == 1 ? 2 : all.degrees[i];
      left[k] -= degree == 4 ? 2 : 1;
      steps.degrees[steps.size] = degree;
      steps.depths[steps.size++] = depth;
      depth = kMaxChainSteps;
    }
    traverse(
        steps.depths.data(), 0, steps.size,
        [&](int /*first*/, int middle, int end) {
          pieces_.run([&] {
            state.stack[state.live] = state.stack[state.live - 1];
            for (int i = middle; i < end; i++)
              multiply_by(state.curve, state.stack[state.live], degree_of(steps.degrees[i]));
            state.live++;
          });
        },
        [&](int i) { pieces_.run([&] { take(steps.degrees[i]); }); });
  }

  WARPSIDE_INLINE static int degree_of(int step) {
    return HasLargePrimes<F> && step >= kFirstLargeStep ? prime_in<F>(prime_of_step(step)) : step;
  }

  WARPSIDE_INLINE void take(int step) {
    if constexpr (HasLargePrimes<F>) {
      if (step >= kFirstLargeStep) return take_large(step);
    }
    take_small(step);
  }

  // A list of pieces, with the trail as its scratch.
  WARPSIDE_OUTLINE void take_large(int step) {
    static_assert(kMaxPointsKeptInLargeStep + kMaxChainPoints <= kMaxImages);
    const int kept = state.live - 1;
    const int count = kept + carried_count_;
    const auto place_of = [&](int i) -> Point<F>& { return i < kept ? state.stack[i] : carried_[i - kept]; };
    const SqrtVeluInScratch<F> method{reinterpret_cast<F*>(trail_), exact(point_at<F>(plan_.root_of_unity).x),
                                      plan_.torsion[0].exponent, constant<typename F::Base, 0, -1>()};
    std::array<Point<F>, kMaxImages> points;
    pieces_.run_with(points)([&] {
      pieces_.run([&] {
        for (int i = 0; i < count; i++) points[i] = place_of(i);
      });
      isogeny<F>(state.curve, points.data(), count, state.stack[kept],
                 Degree<typename F::Word>(degree_of(step)), plan_.large_steps[step - kFirstLargeStep].shape,
                 F::Mask::all(), pieces_, method);
      pieces_.run([&] {
        for (int i = 0; i < count; i++) place_of(i) = points[i];
        state.curve.is_affine = false;
        state.live--;
      });
    });
  }

  WARPSIDE_OUTLINE void take_small(int degree) {
    const Point<F>& kernel = state.stack[--state.live];
    std::array<typename F::Sum, elements_of_map(7)> map;
    Small::take(map.data(), state.curve, kernel, degree);
    state.curve.is_affine = false;
    for (int i = 0; i < state.live; i++) Small::apply(map.data(), state.stack[i], degree);
    for (int i = 0; i < carried_count_; i++) Small::apply(map.data(), carried_[i], degree);
    if (!shape_.needs_dual()) return;

    for (int k = 2; k < kChainPrimes; k++) {
      if (shape_.exponents[k] > 0) Small::apply(map.data(), state.prime_order_points[k], degree);
    }
    if (degree <= 4) {
      Small::describe_dual(trail_ + state.trail_end, kernel, degree);
    } else {
      Small::describe(trail_ + state.trail_end, state.curve, state.prime_order_points[degree / 2], degree);
    }
    state.trail_end += elements_of_map(degree);
    state.taken[state.taken_count++] = degree;
  }

  const ChainPlan& plan_;
  const ChainShape& shape_;
  typename F::Sum* trail_;
  Pieces<F>& pieces_;
  Point<F>* carried_ = nullptr;
  int carried_count_ = 0;
};

}  // namespace warpside
