#include "host/actions/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "kernels/fp_cpu/count_only.h"
#include "kernels/isogeny/isogeny.h"

namespace warpside {

Tally isogeny_tally(const Plan& plan, const Group& group, int images, IsogenyShape shape) {
  return tally_of([&] {
    Curve<CountOnlyFp> curve{};
    std::array<Point<CountOnlyFp>, kMaxImages> points{};
    Pieces<CountOnlyFp> pieces;
    isogeny(curve, points.data(), images, Point<CountOnlyFp>{}, {&plan.primes[group.first], group.size, 0},
            shape, CountOnlyFp::Mask::all(), pieces);
  });
}

double isogeny_cost(const Plan& plan, const Group& group, int images, IsogenyShape shape,
                    const CostModel& costs) {
  return isogeny_tally(plan, group, images, shape).cost(costs);
}

Shapes best_shapes(const Plan& plan, const Group& group, const CostModel& costs) {
  Shapes best{};
  std::array<double, kShapes> least{};
  least.fill(std::numeric_limits<double>::infinity());
  const auto offer = [&](IsogenyShape shape) {
    // Every image costs the same.
    const double bare = isogeny_cost(plan, group, 0, shape, costs);
    const double image = isogeny_cost(plan, group, 1, shape, costs) - bare;
    for (int images = 0; images < kShapes; images++) {
      if (bare + images * image >= least[images]) continue;
      least[images] = bare + images * image;
      best[images] = shape;
    }
  };
  offer({});
  const auto consider = [&](int babies, int giants, int longest_chunk, bool by_tree) {
    const int fewest_chunks = (giants + longest_chunk - 1) / longest_chunk;
    for (const int chunks : {fewest_chunks, fewest_chunks + 1}) {
      offer({static_cast<uint8_t>(babies), static_cast<uint8_t>((giants + chunks - 1) / chunks),
             static_cast<uint16_t>(giants), by_tree});
    }
  };
  // Few babies are never best, and would only make this search slow.
  const int pairs = plan.primes[group.first].degree / 4;
  const int most = std::min({pairs / 2, costs.max_babies, static_cast<int>(2 * std::sqrt(pairs))});
  for (int babies = std::max(2, most / 2); babies <= most; babies++) {
    consider(babies, pairs / babies, costs.max_babies, true);
    consider(babies, pairs / babies, std::min(costs.max_babies, kTableRoom * costs.max_babies / babies - 1),
             false);
  }
  return best;
}

Plan with_best_shapes(const Plan& plan, const CostModel& costs) {
  Plan shaped = plan;
  for (Group& group : std::span(shaped.groups).first(plan.group_count)) {
    if (group.bound > 0) group.shapes = best_shapes(plan, group, costs);
  }
  return shaped;
}

const Plan& ShapedPlans::for_round(const Plan& plan, std::span<ActionJob* const> jobs,
                                   const CostModel& costs) {
  if (std::ranges::all_of(jobs, [](const ActionJob* job) { return is_preparing(*job); })) return plan;
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[&plan];
  lock.unlock();
  std::call_once(entry.once, [&] { entry.shaped = with_best_shapes(plan, costs); });
  return entry.shaped;
}

}  // namespace warpside
