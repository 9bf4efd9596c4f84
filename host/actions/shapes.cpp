#include "host/actions/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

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

// Each size of each part of square-root Velu is counted once for all the groups of a plan.
class ShapeSearch {
 public:
  explicit ShapeSearch(const CostModel& costs) : costs_(costs) {}

  Shapes best(const Plan& plan, const Group& group) {
    const Degree<F::Word> l(&plan.primes[group.first], group.size, 0);
    Shapes best{};
    std::array<double, kShapes> least{};
    const CostByImages plain = cost_of([&](KernelValues<F>& values) { velu(values, curve_, point_, l); });
    for (int images = 0; images < kShapes; images++) least[images] = plain.with(images);

    for (const IsogenyShape shape : candidates(l)) {
      const int left = most_left_by(shape, l.smallest, l.largest);
      const int further_steps = baby_steps_of(shape, left) - shape.babies;
      const IsogenyShape one_giant{kMaxBabies<F>, 1, 1, false};
      // The giants cost the same for each further baby.
      const std::array<std::pair<double, CostByImages>, 4> parts{
          {{3 - shape.babies, counted({2, shape.chunk, shape.giants, false}, 0)},
           {shape.babies - 2, counted({3, shape.chunk, shape.giants, false}, 0)},
           {1, counted(one_giant, left)},
           {-1, counted(one_giant, 0)}}};
      for (int images = 0; images < kShapes; images++) {
        double cost = further_steps * baby_step_;
        for (const auto& [times, part] : parts) cost += times * part.with(images);
        if (cost >= least[images]) continue;
        least[images] = cost;
        best[images] = shape;
      }
    }
    return best;
  }

 private:
  using F = CountOnlyFp;

  // Few babies are never best, and would only make this search slow.
  [[nodiscard]] std::vector<IsogenyShape> candidates(const Degree<F::Word>& l) const {
    std::vector<IsogenyShape> shapes;
    const int room = costs_.max_babies;
    const int most = std::min({l.smallest / 4, room, static_cast<int>(std::sqrt(l.largest))});
    for (int babies = std::max(2, most / 2); babies <= most; babies++) {
      const int longest_chunk = std::min(room, kTableRoom * room / babies - 1);
      const int fewest = std::max(l.smallest / 4 / babies, l.largest / 4 / babies - 2);
      for (int giants = fewest; giants <= l.largest / 4 / babies; giants++) {
        const int fewest_chunks = (giants + longest_chunk - 1) / longest_chunk;
        for (const int chunks : {fewest_chunks, fewest_chunks + 1}) {
          const IsogenyShape shape{static_cast<uint16_t>(babies),
                                   static_cast<uint16_t>((giants + chunks - 1) / chunks),
                                   static_cast<uint16_t>(giants), false};
          if (baby_steps_of(shape, most_left_by(shape, l.smallest, l.largest)) <= room)
            shapes.push_back(shape);
        }
      }
    }
    return shapes;
  }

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

  // Square-root Velu, at the degree where the giants leave `left` points.
  CostByImages counted(IsogenyShape shape, int left) {
    const auto [entry, is_new] =
        counted_.try_emplace(((uint64_t{shape.giants} << 8 | shape.babies) << 8 | shape.chunk) << 8 | left);
    if (is_new) {
      const Degree<F::Word> l(4 * shape.babies * shape.giants + 2 * left + 1);
      entry->second = cost_of([&](KernelValues<F>& values) {
        Pieces<F> pieces;
        SqrtVeluOnStack<F>::apply(values, curve_, point_, l, shape, pieces);
      });
    }
    return entry->second;
  }

  CostModel costs_;
  Curve<F> curve_{};
  Point<F> point_{};
  // One that only leads to a centre: an addition, and the squares of its ordinate.
  double baby_step_ = tally_of([this] {
                        const EdwardsPoint<F> baby = edwards(add({}, {}, point_));
                        square(baby.y);
                        square(baby.t);
                      }).cost(costs_);
  std::unordered_map<uint64_t, CostByImages> counted_;  // by shape and points left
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
  return ShapeSearch(costs).best(plan, group);
}

Plan with_best_shapes(const Plan& plan, const CostModel& costs) {
  Plan shaped = plan;
  ShapeSearch search(costs);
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
