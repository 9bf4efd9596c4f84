// Chooses between Velu and square-root Velu, and sizes the latter, for each group and back end.
#pragma once

#include <array>
#include <mutex>
#include <span>
#include <unordered_map>

#include "kernels/common/costs.h"
#include "kernels/fp_cpu/counting.h"
#include "kernels/isogeny/job.h"
#include "params/plan.h"

namespace warpside {

struct CostModel : OperationCosts {
  int max_babies;  // that the back end's scratch has room for
};

// One isogeny of the group, counted by running the real code on a field that computes nothing.
Tally isogeny_tally(const Plan& plan, const Group& group, int images, IsogenyShape shape);

// The cheapest, by the number of images. They depend on the whole group, so a secret degree has no say.
using Shapes = std::array<IsogenyShape, kShapes>;
Shapes best_shapes(const Plan& plan, const Group& group, const CostModel& costs);
Plan with_best_shapes(const Plan& plan, const CostModel& costs);

// The plans of one back end, each shaped when it is first needed. Thread safe.
class ShapedPlans {
 public:
  // The plan as these jobs need it: a round that computes no isogeny need not wait for shapes.
  const Plan& for_round(const Plan& plan, std::span<ActionJob* const> jobs, const CostModel& costs);

 private:
  struct Entry {
    std::once_flag once;
    Plan shaped;
  };

  std::mutex mutex_;
  std::unordered_map<const Plan*, Entry> entries_;
};

}  // namespace warpside
