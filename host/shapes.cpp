#include "host/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "kernels/fp_cpu/hollow.h"
#include "kernels/isogeny/isogeny.h"

namespace warpside {

Tally isogeny_tally(const Plan& plan, const Group& group, int images, IsogenyShape shape) {
  return tally_of([&] {
    Curve<HollowFp> curve{};
    std::array<Point<HollowFp>, kMaxImages> points{};
    isogeny(curve, points.data(), images, Point<HollowFp>{}, {&plan.primes[group.first], group.size, 0},
            shape, HollowFp::Mask::all());
  });
}

double isogeny_cost(const Plan& plan, const Group& group, int images, IsogenyShape shape,
                    const CostModel& costs) {
  return isogeny_tally(plan, group, images, shape).cost(costs);
}

IsogenyShape best_shape(const Plan& plan, const Group& group, int images, const CostModel& costs) {
  IsogenyShape best{};
  double least = isogeny_cost(plan, group, images, best, costs);
  const auto consider = [&](int babies, int giants, int longest_chunk, bool by_tree) {
    const int fewest_chunks = (giants + longest_chunk - 1) / longest_chunk;
    for (const int chunks : {fewest_chunks, fewest_chunks + 1}) {
      const IsogenyShape shape{static_cast<uint8_t>(babies),
                               static_cast<uint8_t>((giants + chunks - 1) / chunks),
                               static_cast<uint16_t>(giants), by_tree};
      if (const double cost = isogeny_cost(plan, group, images, shape, costs); cost < least) {
        best = shape;
        least = cost;
      }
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

const Plan& ShapedPlans::get(const Plan& plan, const CostModel& costs) {
  const std::lock_guard lock(mutex_);
  for (const auto& [original, shaped] : shaped_) {
    if (original == &plan) return shaped;
  }
  Plan& shaped = shaped_.emplace_front(&plan, plan).second;
  for (Group& group : std::span(shaped.groups).first(plan.group_count)) {
    for (int images = 0; images < kShapes && group.bound > 0; images++)
      group.shapes[images] = best_shape(plan, group, images, costs);
  }
  return shaped;
}

}  // namespace warpside
