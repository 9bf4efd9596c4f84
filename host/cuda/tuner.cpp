#include "host/cuda/tuner.h"

#include <algorithm>
#include <limits>

namespace warpside {
namespace {

// Validation against the first few primes alone: some 500 multiplications of the real kernel, in chains.
float time_round(LaunchChoice choice, Plan plan, size_t count, Launcher& launcher) {
  plan.prime_count = std::min(plan.prime_count, 16);
  plan.validation.first_prime = 0;
  std::vector<Job> jobs(count);
  std::vector<Job*> pointers;
  for (Job& job : jobs) {
    job.c[0] = 1;
    job.stage = Stage::kValidating;
    pointers.push_back(&job);
  }
  launcher.advance(choice, plan, pointers);
  return launcher.milliseconds();
}

template <class Candidate, class Time>
const Candidate& fastest(const std::vector<Candidate>& candidates, Time time) {
  const Candidate* best = &candidates.front();
  if (candidates.size() == 1) return *best;
  std::vector<float> times(candidates.size(), std::numeric_limits<float>::max());
  for (int pass = 0; pass < 2; pass++) {  // The first one also loads the code and raises the clock.
    for (size_t i = 0; i < times.size(); i++) times[i] = std::min(times[i], time(candidates[i]));
  }
  return best[std::ranges::min_element(times) - times.begin()];
}

}  // namespace

Tuner::Choice Tuner::choice_for(const Plan& plan, Launcher& launcher) {
  const std::lock_guard lock(mutex_);
  if (const auto known = by_field_.find(plan.field); known != by_field_.end()) return known->second;

  const Multiplier& multiplier = fastest(options_.multipliers, [&](const Multiplier& candidate) {
    return time_round({&candidate.kernels[plan.field], options_.blocks.front()}, plan, options_.jobs,
                      launcher);
  });
  const CudaKernel* kernel = &multiplier.kernels[plan.field];
  const int block = fastest(options_.blocks, [&](int candidate) {
    return time_round({kernel, candidate}, plan, options_.jobs, launcher);
  });
  if (options_.on_choice) options_.on_choice(plan.field, multiplier.name, block);
  return by_field_[plan.field] = {{kernel, block}, &multiplier};
}

}  // namespace warpside
