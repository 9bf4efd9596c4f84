// One step of an action: an isogeny from a group of primes, whose degree and direction are secret.
#pragma once

#include "kernels/isogeny/degree.h"
#include "kernels/isogeny/job.h"

namespace warpside {

template <class Word>
WARPSIDE_INLINE ct::Mask<Word> owes(const Pack<Word, ActionJob>& jobs, int group) {
  return ~ct::is_zero(jobs.gather([&](const ActionJob& job) { return job.debt[group]; }));
}

template <class Word>
class Step {
  using Mask = ct::Mask<Word>;

 public:
  Step() = default;

  // A lane takes the first prime whose exponent is not yet zero, or else the smallest.
  WARPSIDE_OUTLINE Step(const Plan& plan, const Pack<Word, ActionJob>& jobs, int group_index)
      : index_{}, exponent_{}, group_(group_index) {
    const Group& group = plan.groups[group_];
    for (int i = group.size - 1; i >= 0; i--) {
      const Word exponent = jobs.gather([&](const ActionJob& job) { return job.exponents[group.first + i]; });
      const Mask unfinished = has_magnitude(exponent);
      index_ = ct::select(unfinished, broadcast<Word>(i), index_);
      exponent_ = ct::select(unfinished, exponent, exponent_);
    }
  }

  [[nodiscard]] WARPSIDE_INLINE int group() const { return group_; }
  // Of the prime, within its group.
  [[nodiscard]] WARPSIDE_INLINE Word index() const { return index_; }
  [[nodiscard]] WARPSIDE_INLINE Mask is_negative() const { return ct::has_bit(exponent_, kSignBit); }

  [[nodiscard]] WARPSIDE_INLINE Degree<Word> degree(const Plan& plan) const {
    const Group& group = plan.groups[group_];
    return {&plan.primes[group.first], group.size, index_};
  }

  // With no exponent left, a step is a dummy. Without dummies (Algorithm 5 of the side-channel paper)
  // it goes on in the positive direction, and leaves an exponent of -1 for the next step to undo.
  [[nodiscard]] WARPSIDE_INLINE Mask is_real(const Plan& plan) const {
    return plan.variant == Variant::kDummyFree ? Mask::all() : has_magnitude(exponent_);
  }

  WARPSIDE_OUTLINE void record(const Plan& plan, const Pack<Word, ActionJob>& jobs, Mask succeeded) const {
    jobs.scatter(succeeded.as_bit(), [&](ActionJob& job, uint32_t paid) {
      job.debt[group_] -= paid;
      job.total_debt -= paid;
    });
    const Group& group = plan.groups[group_];
    const Mask applied = succeeded & is_real(plan);
    const Word rest =
        ct::select<Word>(has_magnitude(exponent_), exponent_ - 1, broadcast<Word>(1 << kSignBit | 1));
    for (int i = 0; i < group.size; i++) {
      const Word before = jobs.gather([&](const ActionJob& job) { return job.exponents[group.first + i]; });
      jobs.scatter(ct::select(applied & ct::equal(index_, broadcast<Word>(i)), rest, before),
                   [&](ActionJob& job, uint32_t after) { job.exponents[group.first + i] = after; });
    }
  }

 private:
  WARPSIDE_INLINE static Mask has_magnitude(Word exponent) {
    return ~ct::is_zero<Word>(exponent & ((1 << kSignBit) - 1));
  }

  Word index_;
  Word exponent_;
  int group_;
};

}  // namespace warpside
