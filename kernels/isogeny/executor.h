// Advances a pack of jobs by one round. This is the entry point of every back end.
//
// The lanes stay in step: each branch is taken on the plan or on a vote over public state, and a
// lane that does not need the work masks it out.
#pragma once

#include <array>

#include "kernels/isogeny/full_order.h"
#include "kernels/isogeny/inverse.h"
#include "kernels/isogeny/job.h"
#include "kernels/isogeny/simba.h"
#include "kernels/isogeny/validation.h"

namespace warpside {

template <class F, class Failures = EvenFailures>
class Executor {
  using Word = typename F::Word;
  using Mask = typename F::Mask;

 public:
  // The most that a pause saves: a batch, an isogeny with its giant steps, a curve, and a few words.
  static constexpr size_t kSavedBytes = sizeof(typename SimbaBatch<F, Failures>::State) +
                                        sizeof(KernelValues<F>) + 16 * sizeof(F) + 4 * F::Field::kPrimes +
                                        512;

  // Runs the earliest work that any lane has next: a try at validation, a try at a point of full order,
  // or a round of the plan. Jobs that are further on wait, and finished jobs keep their results.
  // After a pause, the same call resumes that work, with the same lanes or some of them.
  WARPSIDE_OUTLINE static void advance(const Plan& plan, const Pack<Word, ActionJob>& jobs,
                                       Pieces<F>& pieces) {
    Executor executor(plan, jobs, pieces);
    if (F::any_vartime(executor.at(Stage::kValidating))) {
      executor.validate();
    } else if (F::any_vartime(executor.at(Stage::kSearching))) {
      executor.search();
    } else if (F::any_vartime(executor.at(Stage::kActing))) {
      executor.act();
    }
    jobs.scatter(executor.random_.counter,
                 [](ActionJob& job, uint32_t counter) { job.random_blocks = counter; });
  }

 private:
  WARPSIDE_INLINE Executor(const Plan& plan, const Pack<Word, ActionJob>& jobs, Pieces<F>& pieces)
      : plan_(plan), jobs_(jobs), pieces_(pieces) {
    for (int i = 0; i < 8; i++)
      random_.key[i] = jobs.gather([&](const ActionJob& job) { return job.seed[i]; });
    random_.counter = read(&ActionJob::random_blocks);
  }

  WARPSIDE_OUTLINE void validate() {
    const Mask active = at(Stage::kValidating);
    const Curve<F> curve = Curve<F>::from_montgomery(load(&ActionJob::a), load(&ActionJob::c));
    // The caller is told anyway, and no valid curve is singular.
    const Mask singular = ct::declassify(active & is_singular(curve));
    const auto draw = [&] { return Point<F>{random_element<F>(random_), F::encoded_one()}; };
    const Verdict<F> verdict = examine_order(plan_, curve, draw, active & ~singular, pieces_);
    if (pieces_.is_paused()) return;

    const Mask is_last_try = count_down(&ActionJob::validation_rounds_left, active);
    const Mask valid = verdict.supersingular & (plan_.validation.is_proof() ? Mask::all() : is_last_try);
    move_to(Stage::kOutOfRounds, is_last_try);
    move_to(Stage::kSingular, singular);
    move_to(Stage::kOrdinary, verdict.ordinary);
    move_to(plan_.is_derandomized() ? Stage::kSearching : Stage::kActing, valid);
    move_to(Stage::kDone, valid & owes_nothing());
    move_to(Stage::kOnSurface, on_surface(plan_, curve, valid));
  }

  WARPSIDE_OUTLINE void search() {
    const Word phase = read(&ActionJob::search_phase);
    const Mask on_twist = ct::has_bit(phase, 1);
    const Mask confirming = at(Stage::kSearching) & ct::has_bit(phase, 0);
    const bool confirms = F::any_vartime(confirming);
    const Mask active = confirms ? confirming : at(Stage::kSearching);

    const SearchPlan& search = plan_.search;
    const Curve<F> curve = Curve<F>::from_montgomery(load(&ActionJob::a), load(&ActionJob::c));
    const auto draw = [&] { return candidate_on(curve, on_twist); };
    const Mask passed = has_every_prime(plan_, curve, draw, confirms ? search.screened : 0,
                                        confirms ? search.end : search.screened, active, pieces_);
    if (pieces_.is_paused()) return;

    const Mask failed = active & ~passed;
    write(&ActionJob::candidate, failed & ~on_twist, read(&ActionJob::candidate) + 1);
    write(&ActionJob::twist_candidate, failed & on_twist, read(&ActionJob::twist_candidate) + 1);
    write(&ActionJob::search_phase, active, ct::select<Word>(passed, phase + 1, phase & 2));
    move_to(Stage::kOutOfRounds, count_down(&ActionJob::search_rounds_left, active));
    move_to(Stage::kActing, passed & ct::equal(phase, broadcast<Word>(3)));
  }

  [[nodiscard]] WARPSIDE_INLINE Point<F> candidate_on(const Curve<F>& curve, Mask on_twist) const {
    return candidate_point(
        curve, ct::select(on_twist, read(&ActionJob::twist_candidate), read(&ActionJob::candidate)),
        on_twist);
  }

  WARPSIDE_OUTLINE void act() {
    int round = 0;
    const auto waits_for_round = [&] {
      return at(Stage::kActing) & ct::equal(read(&ActionJob::round), broadcast<Word>(round));
    };
    while (!F::any_vartime(waits_for_round())) round++;
    const Mask active = waits_for_round();

    Curve<F> curve;
    pieces_.run_with(curve)([&] {
      pieces_.run([&] { curve = Curve<F>::from_montgomery(load(&ActionJob::a), load(&ActionJob::c)); });
      run_round(plan_.rounds[round], curve, active);
      pieces_.run([&] { end_round(round, curve, active); });
    });
  }

  WARPSIDE_INLINE void end_round(int round, const Curve<F>& curve, Mask lanes) {
    // A job that has not passed its first test has taken no step. Validation will find out why.
    const Mask active = lanes & first_test_is(FirstTest::kNotNeeded, jobs_);
    move_to(Stage::kValidating, lanes & ~active);
    set_first_test(FirstTest::kNotNeeded, jobs_, lanes);

    F a = load(&ActionJob::a);
    F c = load(&ActionJob::c);
    a.assign_if(active, curve.coefficient());
    c.assign_if(active, curve.e);

    const Mask done = active & owes_nothing();
    if (F::any_vartime(done)) {
      const F one = F::encoded_one();
      a.assign_if(done, a * inverse(c) * one);
      c.assign_if(done, one);
    }
    a.store(jobs_, [](ActionJob& job, int i, uint32_t word) { job.a[i] = word; });
    c.store(jobs_, [](ActionJob& job, int i, uint32_t word) { job.c[i] = word; });

    write(&ActionJob::round, active, broadcast<Word>(smaller(round + 1, plan_.round_count - 1)));
    move_to(Stage::kOutOfRounds, count_down(&ActionJob::action_rounds_left, active));
    move_to(Stage::kDone, done);
  }

  // The steps of a round that any active lane owes, under what is left of the strategy without the others.
  struct OwedSteps {
    std::array<uint16_t, F::Field::kPrimes> groups;
    std::array<uint16_t, F::Field::kPrimes> depths;
    int count = 0;
  };

  WARPSIDE_INLINE void find_owed_steps(OwedSteps& owed, const Round& round, Mask active) const {
    int depth = 0;
    for (int i = round.first; i < round.first + round.size; i++) {
      depth = smaller(depth, plan_.depths[i]);
      if (!F::any_vartime(active & owes(jobs_, plan_.steps[i]))) continue;
      owed.groups[owed.count] = plan_.steps[i];
      owed.depths[owed.count++] = depth;
      depth = kMaxPrimes;
    }
  }

  WARPSIDE_INLINE void run_round(const Round& round, Curve<F>& curve, Mask active) {
    OwedSteps owed;
    pieces_.run_with(owed)([&] {
      pieces_.run([&] { find_owed_steps(owed, round, active); });
      pieces_.run([&] {
        const int batches = (owed.count + round.width - 1) / round.width;
        for (int first = 0; first < batches; first++) run_batch(owed, first, batches, curve, active);
      });
    });
  }

  // Takes every `stride`-th step.
  WARPSIDE_INLINE void run_batch(const OwedSteps& owed, int first, int stride, Curve<F>& curve, Mask active) {
    const auto point_on = [&](Mask on_twist) {
      return plan_.is_derandomized() ? candidate_on(curve, on_twist) : random_point(curve, random_, on_twist);
    };
    SimbaBatch<F, Failures> batch(plan_, jobs_, active, pieces_);
    pieces_.run_with(batch.state())([&] {
      pieces_.run([&] {
        for (int i = first; i < owed.count; i += stride) batch.add_step(owed.groups[i], owed.depths[i]);
      });
      pieces_.run([&] { batch.run(curve, random_, point_on); });
    });
  }

  [[nodiscard]] WARPSIDE_INLINE F load(std::array<uint32_t, kMaxWords> ActionJob::*words) const {
    return F::load(jobs_, [words](const ActionJob& job, int i) { return (job.*words)[i]; });
  }

  template <class T>
  [[nodiscard]] WARPSIDE_INLINE Word read(T ActionJob::*member) const {
    return jobs_.gather([&](const ActionJob& job) { return job.*member; });
  }

  template <class T>
  WARPSIDE_INLINE void write(T ActionJob::*member, Mask lanes, Word value) const {
    jobs_.scatter(ct::select(lanes, value, read(member)),
                  [&](ActionJob& job, uint32_t v) { job.*member = static_cast<T>(v); });
  }

  // Returns the lanes that reach zero.
  WARPSIDE_INLINE Mask count_down(uint16_t ActionJob::*counter, Mask lanes) const {
    write(counter, lanes, read(counter) - 1);
    return lanes & ct::is_zero(read(counter));
  }

  [[nodiscard]] WARPSIDE_INLINE Mask at(Stage stage) const {
    return ct::equal(read(&ActionJob::stage), broadcast<Word>(static_cast<uint8_t>(stage)));
  }

  WARPSIDE_INLINE void move_to(Stage stage, Mask lanes) const {
    write(&ActionJob::stage, lanes, broadcast<Word>(static_cast<uint8_t>(stage)));
  }

  [[nodiscard]] WARPSIDE_INLINE Mask owes_nothing() const {
    return ct::is_zero(read(&ActionJob::total_debt));
  }

  const Plan& plan_;
  const Pack<Word, ActionJob>& jobs_;
  Pieces<F>& pieces_;
  ChaCha<Word> random_;
};

}  // namespace warpside
