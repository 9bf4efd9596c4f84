// One SIMBA batch: the body of Algorithm 2 of the side-channel paper, under any canonical strategy of
// Hutchinson, LeGrow, Koziel and Azarderakhsh, "Further Optimizations of CSIDH" (the strategies paper).
#pragma once

#include <array>

#include "kernels/isogeny/addition_chain.h"
#include "kernels/isogeny/coin.h"
#include "kernels/isogeny/elligator.h"
#include "kernels/isogeny/isogeny.h"
#include "kernels/isogeny/step.h"
#include "kernels/isogeny/strategy.h"
#include "kernels/isogeny/validation.h"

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
class SimbaBatch {
  using Word = typename F::Word;
  using Mask = typename F::Mask;

 public:
  // What a pause must save.
  struct State {
    int size = 0;
    std::array<Step<Word>, F::Field::kPrimes> steps;
    std::array<uint16_t, F::Field::kPrimes> depths;
    // The points of the strategy's open nodes. Their orders have no primes but those of their nodes' steps.
    int live = 0;
    std::array<Point<F>, kMaxImages + 1> points;
  };

  // Only the lanes of `active` change their job or their curve.
  WARPSIDE_INLINE SimbaBatch(const Plan& plan, const Pack<Word, ActionJob>& jobs, Mask active,
                             Pieces<F>& pieces)
      : plan_(plan), jobs_(jobs), active_(active), pieces_(pieces) {}

  WARPSIDE_INLINE State& state() { return state_; }

  // `depth` is that of the strategy's node that parts this step from the one before.
  WARPSIDE_INLINE void add_step(int group, int depth) {
    state_.steps[state_.size] = Step<Word>(plan_, jobs_, group);
    state_.depths[state_.size++] = depth;
  }

  // point_on(on_twist) gives a point of the curve, or of its twist in the lanes of the mask.
  template <class PointOn>
  WARPSIDE_OUTLINE void run(Curve<F>& curve, ChaCha<Word>& random, PointOn point_on) {
    const int size = state_.size;
    auto& points = state_.points;
    const auto draw = [&](Mask on_twist, int first_step) {
      push_point(curve, point_on, on_twist, first_step);
    };
    const auto descend_to = [&](int from, int middle, int end) {
      pieces_.run([&] { push_child(from, middle, end); });
      pieces_.run([&] { multiply_top(curve, points_for(middle - from), middle, end); });
    };
    const auto take_step = [&](int i) { pieces_.run([&] { take(state_.steps[i], curve, random); }); };

    const Mask negative = state_.steps[0].is_negative();
    int first = 0;
    if (points_for(size) == 2 && size > 2 && split(state_.depths.data(), 0, size) == 1 &&
        !plan_.is_derandomized()) {
      // The first step needs one side only. Drawing the other after it saves an image.
      draw(negative, 0);
      pieces_.run([&] { points[state_.live++] = points[0]; });
      pieces_.run([&] { multiply_top(curve, 1, 1, size); });
      take_step(0);
      first = 1;
      draw(~negative, first);
      pieces_.run([&] { swap_if(negative, points[0], points[1]); });
    } else {
      draw(points_for(size) == 1 ? negative : Mask::none(), 0);
      if (points_for(size) == 2) draw(Mask::all(), 0);
    }
    traverse(state_.depths.data(), first, size, descend_to, take_step);
  }

 private:
  // The steps of a node may have either sign, so it holds a point of the curve and one of the twist.
  // A single step needs only the point of its own side.
  [[nodiscard]] WARPSIDE_INLINE int points_for(int steps) const {
    return steps == 1 || plan_.variant == Variant::kPositive ? 1 : 2;
  }

  // Pushes a point whose order has no primes but those of the steps from `first_step` on.
  template <class PointOn>
  WARPSIDE_OUTLINE void push_point(const Curve<F>& curve, PointOn point_on, Mask on_twist, int first_step) {
    pieces_.run([&] { state_.points[state_.live++] = point_on(on_twist); });
    pieces_.run([&] { clear_cofactor(curve, state_.points[state_.live - 1], first_step); });
  }

  // Splits the top node between steps [middle, end) and a new one above it.
  WARPSIDE_OUTLINE void push_child(int first, int middle, int end) {
    const int base = state_.live - points_for(end - first);
    const std::array<Point<F>, 2> parent{state_.points[base], state_.points[state_.live - 1]};
    state_.live = base;
    push(parent, middle, end);
    push(parent, first, middle);
  }

  WARPSIDE_INLINE void push(const std::array<Point<F>, 2>& sides, int first, int end) {
    state_.points[state_.live++] = sides[0];
    if (points_for(end - first) == 2) {
      state_.points[state_.live++] = sides[1];
    } else {
      state_.points[state_.live - 1].assign_if(state_.steps[first].is_negative(), sides[1]);
    }
  }

  // The top `count` points lose the primes of steps [first, end).
  WARPSIDE_OUTLINE void multiply_top(const Curve<F>& curve, int count, int first, int end) {
    for (int j = first; j < end; j++) {
      pieces_.run([&] {
        const Degree<Word> l = state_.steps[j].degree(plan_);
        for (int k = state_.live - count; k < state_.live; k++) multiply(curve, state_.points[k], l);
      });
    }
  }

  // The top point is the step's kernel, and leaves the stack.
  WARPSIDE_OUTLINE void take(const Step<Word>& step, Curve<F>& curve, ChaCha<Word>& random) {
    const int others = state_.live - 1;
    const Point<F>& kernel = state_.points[others];
    const Degree<Word> l = step.degree(plan_);
    const Mask is_real = step.is_real(plan_);
    const IsogenyShape shape = plan_.groups[step.group()].shapes[smaller(others, kShapes - 1)];
    Mask succeeded = Mask::none();
    pieces_.run_with(succeeded)([&] {
      pieces_.run([&] {
        const Mask untested = active_ & first_test_is(FirstTest::kPending, jobs_);
        if (F::any_vartime(untested)) take_first_test(plan_, jobs_, untested, curve, kernel, l);
        const Mask valid = active_ & first_test_is(FirstTest::kNotNeeded, jobs_);
        // The points lose their factor l even in lanes where no isogeny follows: a later kernel would
        // otherwise have composite order.
        for (int k = 0; k < others; k++) multiply(curve, state_.points[k], l);
        // A step succeeds with probability 1 - 1 / l.smallest whatever the key, so its outcome is public.
        succeeded = ct::declassify(Failures::succeeds(~kernel.is_identity(), coin_keeps(l, random), is_real) &
                                   valid & owes(jobs_, step.group()));
      });
      pieces_.run([&] {
        if (F::any_vartime(succeeded))
          isogeny(curve, state_.points.data(), others, kernel, l, shape, succeeded & is_real, pieces_);
      });
      pieces_.run([&] {
        step.record(plan_, jobs_, succeeded);
        state_.live--;
      });
    });
  }

  // Leaves the point with no primes in its order but those of the steps from `first_step` on.
  WARPSIDE_OUTLINE void clear_cofactor(const Curve<F>& curve, Point<F>& p, int first_step) const {
    clear_twos(curve, p, plan_, pieces_);
    for (int g = 0; g < plan_.group_count; g++) {
      const Group& group = plan_.groups[g];
      int s = first_step;
      while (s < state_.size && state_.steps[s].group() != g) s++;
      if (s == state_.size) {
        multiply(curve, p, plan_, group.first, group.first + group.size, pieces_);
        continue;
      }
      // The i-th of the primes that were not picked is prime i or prime i + 1.
      for (int i = 0; i + 1 < group.size; i++) {
        pieces_.run([&] {
          const Mask skips = ~ct::less(broadcast<Word>(i), state_.steps[s].index());
          multiply(curve, p, Degree<Word>(&plan_.primes[group.first + i], 2, skips.as_bit()));
        });
      }
    }
  }

  const Plan& plan_;
  const Pack<Word, ActionJob>& jobs_;
  Mask active_;
  Pieces<F>& pieces_;
  State state_;
};

}  // namespace warpside
