#include "host/actions/samples.h"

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
  uint16_t depth = 0;
  for (int i = whole.first; i < whole.first + whole.size; i++) {
    depth = std::min(depth, plan.depths[i]);
    if (!is_kept(plan.steps[i])) continue;
    sample.steps[round.first + round.size] = plan.steps[i] / every;
    sample.depths[round.first + round.size++] = depth;
    depth = kMaxPrimes;
  }
  return sample;
}

}  // namespace warpside
