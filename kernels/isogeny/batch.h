// One SIMBA batch: the body of Algorithm 2 of the side-channel paper, under any canonical strategy of
// Hutchinson, LeGrow, Koziel and Azarderakhsh, "Further Optimizations of CSIDH" (the strategies paper).
#pragma once

#include <array>

#include "kernels/isogeny/chain.h"
#include "kernels/isogeny/coin.h"
#include "kernels/isogeny/elligator.h"
#include "kernels/isogeny/isogeny.h"
#include "kernels/isogeny/step.h"
#include "kernels/isogeny/strategy.h"

namespace warpside {

// Decides whether a step pays off a debt. This is the one value of an action that is made public,
// so it must not depend on whether the step is real. Tests replace it to plant leaks.
struct EvenFailures {
  template <class Mask>
  WARPSIDE_INLINE static Mask succeeds(Mask found_kernel, Mask coin_keeps, Mask /*is_real*/) {
    return found_kernel & coin_keeps;
  }
};

template <class F, class Failures = EvenFailures>
class Batch {
  using Word = typename F::Word;
  using Mask = typename F::Mask;

 public:
  // Only the lanes of `active` change their job or their curve.
  WARPSIDE_INLINE Batch(const Plan& plan, const Pack<Word, Job>& jobs, Mask active)
      : plan_(plan), jobs_(jobs), active_(active) {}

  // `depth` is that of the strategy's node that parts this step from the one before.
  WARPSIDE_INLINE void add_step(int group, int depth) {
    steps_[size_] = Step<Word>(plan_, jobs_, group);
    depths_[size_++] = depth;
  }

  WARPSIDE_INLINE void run(Curve<F>& curve, ChaCha<Word>& random) {
    run_from(curve, random, [&](Mask on_twist) { return random_point(curve, random, on_twist); });
  }

  // point_on(on_twist) gives a point of the curve, or of its twist in the lanes of the mask.
  template <class PointOn>
  WARPSIDE_OUTLINE void run_from(Curve<F>& curve, ChaCha<Word>& random, PointOn point_on) {
    const auto draw = [&](Mask on_twist, int first_step) {
      Point<F> p = point_on(on_twist);
      clear_cofactor(curve, p, first_step);
      return p;
    };
    int first = 0;
    if (points_for(size_) == 2 && size_ > 2 && split(depths_.data(), 0, size_) == 1 &&
        !plan_.is_derandomized()) {
      // The first step needs one side only. Drawing the other after it saves an image.
      const Mask negative = steps_[0].is_negative();
      Point<F> kernel = draw(negative, 0);
      points_[0] = kernel;
      live_ = 1;
      for (int j = 1; j < size_; j++) multiply(curve, kernel, steps_[j].degree(plan_));
      take(steps_[0], kernel, curve, random);
      first = 1;
      const Point<F> other = draw(~negative, first);
      points_[live_++] = other;
      points_[1].assign_if(negative, points_[0]);
      points_[0].assign_if(negative, other);
    } else {
      live_ = points_for(size_);
      points_[0] = draw(live_ == 1 ? steps_[0].is_negative() : Mask::none(), 0);
      if (live_ == 2) points_[1] = draw(Mask::all(), 0);
    }

    traverse(
        depths_.data(), first, size_,
        [&](int from, int middle, int end) { descend(curve, from, middle, end); },
        [&](int i) { take(steps_[i], points_[--live_], curve, random); });
  }

 private:
  // The steps of a node may have either sign, so it holds a point of the curve and one of the twist.
  // A single step needs only the point of its own side.
  [[nodiscard]] WARPSIDE_INLINE int points_for(int steps) const {
    return steps == 1 || plan_.variant == Variant::kPositive ? 1 : 2;
  }

  // The new node's points lose the primes of steps [middle, end).
  WARPSIDE_OUTLINE void descend(const Curve<F>& curve, int first, int middle, int end) {
    const int held = points_for(end - first);
    const int base = live_ - held;
    const std::array<Point<F>, 2> parent{points_[base], points_[live_ - 1]};
    live_ = base;
    push(parent, middle, end);
    const int child = live_;
    push(parent, first, middle);
    for (int j = middle; j < end; j++) {
      const Degree<Word> l = steps_[j].degree(plan_);
      for (int k = child; k < live_; k++) multiply(curve, points_[k], l);
    }
  }

  WARPSIDE_INLINE void push(const std::array<Point<F>, 2>& sides, int first, int end) {
    points_[live_++] = sides[0];
    if (points_for(end - first) == 2) {
      points_[live_++] = sides[1];
    } else {
      points_[live_ - 1].assign_if(steps_[first].is_negative(), sides[1]);
    }
  }

  WARPSIDE_OUTLINE void take(const Step<Word>& step, const Point<F>& kernel, Curve<F>& curve,
                             ChaCha<Word>& random) {
    // The points lose their factor l even in lanes where no isogeny follows: a later kernel would
    // otherwise have composite order.
    const Degree<Word> l = step.degree(plan_);
    for (int k = 0; k < live_; k++) multiply(curve, points_[k], l);

    // A step succeeds with probability 1 - 1 / l.smallest whatever the key, so its outcome is public.
    const Mask is_real = step.is_real(plan_);
    const Mask succeeded =
        ct::declassify(Failures::succeeds(~kernel.is_identity(), coin_keeps(l, random), is_real) & active_ &
                       owes(jobs_, step.group()));
    if (!F::any_vartime(succeeded)) return;
    const IsogenyShape shape = plan_.groups[step.group()].shapes[smaller(live_, kShapes - 1)];
    isogeny(curve, points_.data(), live_, kernel, l, shape, succeeded & is_real);
    step.record(plan_, jobs_, succeeded);
  }

  // Leaves the point with no primes in its order but those of the steps from `first_step` on.
  WARPSIDE_OUTLINE void clear_cofactor(const Curve<F>& curve, Point<F>& p, int first_step) const {
    p = times_four(curve, p);
    for (int g = 0; g < plan_.group_count; g++) {
      const Group& group = plan_.groups[g];
      int s = first_step;
      while (s < size_ && steps_[s].group() != g) s++;
      if (s == size_) {
        multiply(curve, p, plan_, group.first, group.first + group.size);
        continue;
      }
      // The i-th of the primes that were not picked is prime i or prime i + 1.
      for (int i = 0; i + 1 < group.size; i++) {
        const Mask skips = ~ct::less(broadcast<Word>(i), steps_[s].index());
        multiply(curve, p, Degree<Word>(&plan_.primes[group.first + i], 2, skips.as_bit()));
      }
    }
  }

  const Plan& plan_;
  const Pack<Word, Job>& jobs_;
  Mask active_;
  int size_ = 0;
  std::array<Step<Word>, kMaxPrimes> steps_;
  std::array<uint8_t, kMaxPrimes> depths_;

  // The points of the strategy's open nodes. Their orders have no primes but those of their nodes' steps.
  int live_ = 0;
  std::array<Point<F>, kMaxImages + 1> points_;
};

}  // namespace warpside
