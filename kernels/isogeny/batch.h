// One SIMBA batch of the two-point action: the body of Algorithm 2 of the side-channel paper, with a
// multiplication-based strategy. In a group of several primes the step's prime is secret, as in CTIDH.
#pragma once

#include <array>

#include "kernels/isogeny/chain.h"
#include "kernels/isogeny/coin.h"
#include "kernels/isogeny/elligator.h"
#include "kernels/isogeny/isogeny.h"
#include "kernels/isogeny/job.h"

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

  // Appends a step of the group. A lane takes the first prime whose exponent is not yet zero. If
  // there is none, its step is a dummy of the smallest prime.
  WARPSIDE_OUTLINE void add_step(int group_index) {
    const Group& group = plan_.groups[group_index];
    Step& step = steps_[size_++];
    step = {Word{}, Word{}, group_index};
    for (int i = group.size - 1; i >= 0; i--) {
      const Word exponent = jobs_.gather([&](const Job& job) { return job.exponents[group.first + i]; });
      const Mask unfinished = has_magnitude(exponent);
      step.index = ct::select(unfinished, broadcast<Word>(i), step.index);
      step.exponent = ct::select(unfinished, exponent, step.exponent);
    }
  }

  WARPSIDE_OUTLINE void run(Curve<F>& curve, ChaCha<Word>& random) const {
    std::array<Point<F>, 2> points;
    for (int side = 0; side < smaller(size_, 2); side++) {
      const Mask on_twist = size_ == 1 ? steps_[0].is_negative() : Mask{Word{} - broadcast<Word>(side)};
      points[side] = random_point(curve, random, on_twist);
    }
    run_from(points, curve, random);
  }

  // `points` are one of the curve and one of the twist. When a single step is left, from the start or
  // later, only the point of its side is kept, in points[0].
  WARPSIDE_OUTLINE void run_from(std::array<Point<F>, 2>& points, Curve<F>& curve,
                                 ChaCha<Word>& random) const {
    for (int side = 0; side < smaller(size_, 2); side++) clear_cofactor(curve, points[side]);
    // From here on, their orders divide the product of the degrees still to come.
    for (int i = 0; i < size_; i++) {
      const Step& step = steps_[i];
      const int later = size_ - 1 - i;
      const int kept = smaller(later, 2);
      Point<F> kernel = points[0];
      if (later > 0) kernel.assign_if(step.is_negative(), points[1]);
      if (later == 1) points[0].assign_if(steps_[i + 1].is_negative(), points[1]);
      for (int j = i + 1; j < size_; j++) multiply(curve, kernel, degree_of(steps_[j]));

      // The points lose their factor l even in lanes where no isogeny follows: a later kernel would
      // otherwise have composite order.
      const Degree<Word> l = degree_of(step);
      for (int side = 0; side < kept; side++) multiply(curve, points[side], l);

      // A step succeeds with probability 1 - 1 / l.smallest whatever the key, so its outcome is public.
      const Mask is_real = has_magnitude(step.exponent);
      const Mask succeeded =
          ct::declassify(Failures::succeeds(~kernel.is_identity(), coin_keeps(l, random), is_real) & active_ &
                         owes(jobs_, step.group));
      if (!F::any_vartime(succeeded)) continue;
      isogeny(curve, points.data(), kept, kernel, l, plan_.groups[step.group].shapes[kept],
              succeeded & is_real);
      record(step, succeeded, succeeded & is_real);
    }
  }

  WARPSIDE_INLINE static Mask owes(const Pack<Word, Job>& jobs, int group) {
    return ~ct::is_zero(jobs.gather([&](const Job& job) { return job.debt[group]; }));
  }

 private:
  struct Step {
    Word index;     // secret: of the prime within its group
    Word exponent;  // secret: of that prime
    int group;

    [[nodiscard]] WARPSIDE_INLINE Mask is_negative() const { return ct::has_bit(exponent, kSignBit); }
  };

  WARPSIDE_INLINE static Mask has_magnitude(Word exponent) {
    return ~ct::is_zero<Word>(exponent & ((1 << kSignBit) - 1));
  }

  [[nodiscard]] WARPSIDE_INLINE Degree<Word> degree_of(const Step& step) const {
    const Group& group = plan_.groups[step.group];
    return {&plan_.primes[group.first], group.size, step.index};
  }

  // Leaves the point with no primes in its order but those of the steps.
  WARPSIDE_OUTLINE void clear_cofactor(const Curve<F>& curve, Point<F>& p) const {
    p = times_four(curve, p);
    for (int g = 0; g < plan_.group_count; g++) {
      const Group& group = plan_.groups[g];
      int s = 0;
      while (s < size_ && steps_[s].group != g) s++;
      if (s == size_) {
        multiply(curve, p, plan_, group.first, group.first + group.size);
        continue;
      }
      // The i-th of the primes that were not picked is prime i or prime i + 1.
      for (int i = 0; i + 1 < group.size; i++) {
        const Mask skips = ~ct::less(broadcast<Word>(i), steps_[s].index);
        multiply(curve, p, Degree<Word>(&plan_.primes[group.first + i], 2, skips.as_bit()));
      }
    }
  }

  WARPSIDE_OUTLINE void record(const Step& step, Mask succeeded, Mask applied) const {
    const Group& group = plan_.groups[step.group];
    jobs_.scatter(succeeded.as_bit(), [&](Job& job, uint32_t paid) {
      job.debt[step.group] -= paid;
      job.total_debt -= paid;
    });
    for (int i = 0; i < group.size; i++) {
      const Mask taken = applied & ct::equal(step.index, broadcast<Word>(i));
      jobs_.scatter(taken.as_bit(), [&](Job& job, uint32_t done) { job.exponents[group.first + i] -= done; });
    }
  }

  const Plan& plan_;
  const Pack<Word, Job>& jobs_;
  Mask active_;
  int size_ = 0;
  std::array<Step, kMaxBatch> steps_;
};

}  // namespace warpside
