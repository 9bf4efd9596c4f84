// Advances a pack of jobs by one round. This is the entry point of every back end.
//
// The lanes stay in step: each branch is taken on the plan or on a vote over public state, and a
// lane that does not need the work masks it out.
#pragma once

#include <array>

#include "kernels/isogeny/batch.h"
#include "kernels/isogeny/job.h"
#include "kernels/isogeny/validation.h"

namespace warpside {

template <class F, class Failures = EvenFailures>
class Executor {
  using Word = typename F::Word;
  using Mask = typename F::Mask;

 public:
  // Tries one point on each curve that awaits validation; then runs the earliest round that any lane
  // has next. Jobs at a later round wait, and finished jobs keep their results.
  WARPSIDE_OUTLINE static void advance(const Plan& plan, const Pack<Word, Job>& jobs) {
    Executor executor(plan, jobs);
    if (F::any_vartime(executor.at(Stage::kValidating))) executor.validate();
    if (F::any_vartime(executor.at(Stage::kActing))) executor.act();
    jobs.scatter(executor.random_.counter, [](Job& job, uint32_t counter) { job.random_blocks = counter; });
  }

 private:
  WARPSIDE_INLINE Executor(const Plan& plan, const Pack<Word, Job>& jobs) : plan_(plan), jobs_(jobs) {
    for (int i = 0; i < 8; i++) random_.key[i] = jobs.gather([&](const Job& job) { return job.seed[i]; });
    random_.counter = read(&Job::random_blocks);
  }

  WARPSIDE_OUTLINE void validate() {
    const Mask active = at(Stage::kValidating);
    const Curve<F> curve = Curve<F>::from_montgomery(load(&Job::a), load(&Job::c));
    // The curve of a job that awaits validation is its public input.
    const Mask singular = ct::declassify(active & (curve.a.is_zero() | curve.d.is_zero()));
    const Point<F> point{random_element<F>(random_), F::encoded_one()};
    const Verdict<F> verdict = examine_order(plan_, curve, point, active & ~singular);

    move_to(Stage::kOutOfRounds, count_down(&Job::validation_rounds_left, active));
    move_to(Stage::kSingular, singular);
    move_to(Stage::kOrdinary, verdict.ordinary);
    move_to(Stage::kActing, verdict.supersingular);
    move_to(Stage::kDone, verdict.supersingular & owes_nothing());
  }

  WARPSIDE_OUTLINE void act() {
    int round = 0;
    const auto waits_for_round = [&] {
      return at(Stage::kActing) & ct::equal(read(&Job::round), broadcast<Word>(round));
    };
    while (!F::any_vartime(waits_for_round())) round++;
    const Mask active = waits_for_round();

    F a = load(&Job::a);
    F c = load(&Job::c);
    Curve<F> curve = Curve<F>::from_montgomery(a, c);
    run_round(plan_.rounds[round], curve, active);
    a.assign_if(active, curve.coefficient());
    c.assign_if(active, curve.e);

    const Mask done = active & owes_nothing();
    if (F::any_vartime(done)) {
      const F one = F::encoded_one();
      a.assign_if(done, a * inverse(c) * one);
      c.assign_if(done, one);
    }
    a.store(jobs_, [](Job& job, int i, uint32_t word) { job.a[i] = word; });
    c.store(jobs_, [](Job& job, int i, uint32_t word) { job.c[i] = word; });

    write(&Job::round, active, broadcast<Word>(smaller(round + 1, plan_.round_count - 1)));
    move_to(Stage::kOutOfRounds, count_down(&Job::action_rounds_left, active));
    move_to(Stage::kDone, done);
  }

  // Deals the steps that any active lane owes into batches, and runs each.
  WARPSIDE_INLINE void run_round(const Round& round, Curve<F>& curve, Mask active) {
    std::array<uint8_t, kMaxPrimes> owed;
    int count = 0;
    for (int i = 0; i < round.size; i++) {
      const uint8_t group = plan_.steps[round.first + i];
      if (F::any_vartime(active & Batch<F, Failures>::owes(jobs_, group))) owed[count++] = group;
    }
    const int batches = (count + round.width - 1) / round.width;
    for (int first = 0; first < batches; first++) {
      Batch<F, Failures> batch(plan_, jobs_, active);
      for (int i = first; i < count; i += batches) batch.add_step(owed[i]);
      batch.run(curve, random_);
    }
  }

  [[nodiscard]] WARPSIDE_INLINE F load(std::array<uint32_t, kMaxWords> Job::*words) const {
    return F::load(jobs_, [words](const Job& job, int i) { return (job.*words)[i]; });
  }

  template <class T>
  [[nodiscard]] WARPSIDE_INLINE Word read(T Job::*member) const {
    return jobs_.gather([&](const Job& job) { return job.*member; });
  }

  template <class T>
  WARPSIDE_INLINE void write(T Job::*member, Mask lanes, Word value) const {
    jobs_.scatter(ct::select(lanes, value, read(member)),
                  [&](Job& job, uint32_t v) { job.*member = static_cast<T>(v); });
  }

  // Returns the lanes that reach zero.
  WARPSIDE_INLINE Mask count_down(uint16_t Job::*counter, Mask lanes) const {
    write(counter, lanes, read(counter) - 1);
    return lanes & ct::is_zero(read(counter));
  }

  [[nodiscard]] WARPSIDE_INLINE Mask at(Stage stage) const {
    return ct::equal(read(&Job::stage), broadcast<Word>(static_cast<uint8_t>(stage)));
  }

  WARPSIDE_INLINE void move_to(Stage stage, Mask lanes) const {
    write(&Job::stage, lanes, broadcast<Word>(static_cast<uint8_t>(stage)));
  }

  [[nodiscard]] WARPSIDE_INLINE Mask owes_nothing() const { return ct::is_zero(read(&Job::total_debt)); }

  const Plan& plan_;
  const Pack<Word, Job>& jobs_;
  ChaCha<Word> random_;
};

}  // namespace warpside
