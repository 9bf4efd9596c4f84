#include "host/samples.h"

#include <algorithm>

namespace warpside {

Plan sample_plan(const Plan& plan, int every) {
  every = std::min(every, plan.group_count);
  const int offset = every / 2;
  const auto is_kept = [&](int group) { return group % every == offset; };
  Plan sample = plan;
  sample.search = {};
  sample.group_count = 0;
  for (int g = offset; g < plan.group_count; g += every) sample.groups[sample.group_count++] = plan.groups[g];

  Round& round = sample.rounds[0];
  const Round whole = round;
  sample.round_count = 1;
  round.size = 0;
  uint8_t depth = 0;
  for (int i = whole.first; i < whole.first + whole.size; i++) {
    depth = std::min(depth, plan.depths[i]);
    if (!is_kept(plan.steps[i])) continue;
    sample.steps[round.first + round.size] = plan.steps[i] / every;
    sample.depths[round.first + round.size++] = depth;
    depth = kMaxPrimes;
  }
  return sample;
}

std::vector<ActionJob> sample_jobs(const Plan& sample, size_t count) {
  std::vector<ActionJob> jobs(count);
  for (size_t i = 0; i < count; i++) {
    ActionJob& job = jobs[i];
    job.c[0] = 1;
    job.seed[0] = i;
    // A job that had paid its debts would go on to an inversion.
    std::fill_n(job.debt.begin(), sample.group_count, 2);
    job.total_debt = 2 * sample.group_count;
    job.action_rounds_left = 1;
    job.stage = Stage::kActing;
  }
  return jobs;
}

std::vector<ChainJob> sample_chains(size_t count) {
  ChainJob job{};
  job.shape = {.kind = ChainKind::kWalk,
               .is_fixed = true,
               .is_split = true,
               .points = 0,
               .exponents = {48},
               .bits = {48}};
  job.outcome = ChainOutcome::kWaiting;
  return std::vector(count, job);
}

}  // namespace warpside
