#include "host/actions/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <unordered_map>

#include "kernels/fp_cpu/count_only.h"
#include "kernels/isogeny/isogeny.h"

namespace warpside {
namespace {

// Every image costs the same.
struct CostByImages {
  double bare;
  double image;

  [[nodiscard]] double with(int images) const { return bare + images * image; }
};

// A shape changes two parts of an isogeny: square-root Velu, and the multiples that it leaves to Velu. The
// first costs the same at every degree, so it is counted once for all the groups of a plan.
class ShapeSearch {
 public:
  ShapeSearch(const Plan& plan, const CostModel& costs) : costs_(costs) {
    costs_.max_babies =
        std::min(costs.max_babies, max_babies(plan.primes[plan.prime_count - 1].degree, SIZE_MAX));
  }

  Shapes best(const Plan& plan, const Group& group) {
    const Degree<F::Word> l(&plan.primes[group.first], group.size, 0);
    Shapes best{};
    std::array<double, kShapes> least{};
    const CostByImages plain = velu_cost(l, 0);
    for (int images = 0; images < kShapes; images++) least[images] = plain.with(images);

    const auto offer = [&](IsogenyShape shape, CostByImages rest) {
      const CostByImages own = sqrt_velu_cost(shape);
      for (int images = 0; images < kShapes; images++) {
        const double cost = own.with(images) + rest.with(images);
        if (cost >= least[images]) continue;
        least[images] = cost;
        best[images] = shape;
      }
    };
    // Few babies are never best, and would only make this search slow.
    const int pairs = l.smallest / 4;
    const int most = std::min({pairs / 2, costs_.max_babies, static_cast<int>(2 * std::sqrt(pairs))});
    for (int babies = std::max(2, most / 2); babies <= most; babies++) {
      const int giants = pairs / babies;
      const CostByImages rest = velu_cost(l, 2 * babies * giants);
      const auto consider = [&](int longest_chunk, bool by_tree) {
        const int fewest_chunks = (giants + longest_chunk - 1) / longest_chunk;
        for (const int chunks : {fewest_chunks, fewest_chunks + 1}) {
          offer({static_cast<uint16_t>(babies), static_cast<uint16_t>((giants + chunks - 1) / chunks),
                 static_cast<uint16_t>(giants), by_tree},
                rest);
        }
      };
      if (babies == most) consider(costs_.max_babies, true);  // The tree gains on the table with size.
      consider(std::min(costs_.max_babies, kTableRoom * costs_.max_babies / babies - 1), false);
    }
    return best;
  }

 private:
  using F = CountOnlyFp;

  template <class Work>
  [[nodiscard]] CostByImages cost_of(Work work) const {
    const auto with = [&](int images) {
      KernelValues<F> values{};
      values.count = images;
      return tally_of([&] { work(values); }).cost(costs_);
    };
    const double bare = with(0);
    return {bare, with(1) - bare};
  }

  [[nodiscard]] CostByImages velu_cost(const Degree<F::Word>& l, int covered) const {
    return cost_of([&](KernelValues<F>& values) { velu(values, curve_, point_, l, covered); });
  }

  CostByImages sqrt_velu_cost(IsogenyShape shape) {
    const uint64_t key =
        ((uint64_t{shape.giants} << 8 | shape.babies) << 8 | shape.chunk) << 1 | (shape.by_tree ? 1 : 0);
    const auto [entry, is_new] = counted_.try_emplace(key);
    if (is_new) {
      entry->second = cost_of([&](KernelValues<F>& values) {
        Pieces<F> pieces;
        SqrtVeluOnStack<F>::apply(values, curve_, point_, times_two(curve_, point_), shape, pieces);
      });
    }
    return entry->second;
  }

  CostModel costs_;
  Curve<F> curve_{};
  Point<F> point_{};
  std::unordered_map<uint64_t, CostByImages> counted_;  // by shape
};

}  // namespace

Tally isogeny_tally(const Plan& plan, const Group& group, int images, IsogenyShape shape) {
  return tally_of([&] {
    Curve<CountOnlyFp> curve{};
    std::array<Point<CountOnlyFp>, kMaxImages> points{};
    Pieces<CountOnlyFp> pieces;
    isogeny(curve, points.data(), images, Point<CountOnlyFp>{}, {&plan.primes[group.first], group.size, 0},
            shape, CountOnlyFp::Mask::all(), pieces);
  });
}

Shapes best_shapes(const Plan& plan, const Group& group, const CostModel& costs) {
  return ShapeSearch(plan, costs).best(plan, group);
}

Plan with_best_shapes(const Plan& plan, const CostModel& costs) {
  Plan shaped = plan;
  ShapeSearch search(plan, costs);
  for (Group& group : std::span(shaped.groups).first(plan.group_count)) {
    if (group.bound > 0) group.shapes = search.best(plan, group);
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
