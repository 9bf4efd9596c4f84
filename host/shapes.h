// Chooses between Velu and square-root Velu, and sizes the latter, for each group and back end.
#pragma once

#include <forward_list>
#include <mutex>
#include <utility>

#include "kernels/common/costs.h"
#include "kernels/fp_cpu/counting.h"
#include "params/plan.h"

namespace warpside {

struct CostModel : OperationCosts {
  int max_babies;  // that the back end's scratch has room for
};

// One isogeny of the group, counted by running the real code on a field that computes nothing.
Tally isogeny_tally(const Plan& plan, const Group& group, int images, IsogenyShape shape);
double isogeny_cost(const Plan& plan, const Group& group, int images, IsogenyShape shape,
                    const CostModel& costs);

// The cheapest shape. Only the group's smallest prime limits it, so a secret degree has no say.
IsogenyShape best_shape(const Plan& plan, const Group& group, int images, const CostModel& costs);

// The plans of one back end, each shaped when it is first needed. Thread safe.
class ShapedPlans {
 public:
  const Plan& get(const Plan& plan, const CostModel& costs);

 private:
  std::mutex mutex_;
  std::forward_list<std::pair<const Plan*, Plan>> shaped_;
};

}  // namespace warpside
