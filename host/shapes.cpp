#include "host/shapes.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "kernels/fp_cpu/counting.h"
#include "kernels/isogeny/isogeny.h"

namespace warpside {
namespace {

// An isogeny takes no branch on a value, so its operations can be counted without doing them.
struct Hollow {
  struct Field {
    static constexpr int kWords = 1;
    static constexpr int kLargestDegree = UINT16_MAX;
    static constexpr std::array<uint32_t, 1> kEncodedOne{};
  };
  using Word = uint32_t;
  using Limbs = std::array<Word, 1>;
  static constexpr int kLimbBits = 32;
  static constexpr int kLimbs = 1;
  static constexpr int kDotTerms = 64;
  static constexpr int kScratchBytes = 1 << 20;

  static void multiply(Limbs& out, const Limbs& /*a*/, const Limbs& /*b*/) { out = {}; }
  static void square(Limbs& out, const Limbs& /*a*/) { out = {}; }
  static void dot(Limbs& out, const void* /*a*/, const void* /*b*/, int /*stride*/, int /*count*/) {
    out = {};
  }
  static void add(Limbs& out, const Limbs& /*a*/, const Limbs& /*b*/) { out = {}; }
  static void subtract(Limbs& out, const Limbs& /*a*/, const Limbs& /*b*/) { out = {}; }
  static void assign_if(Limbs& /*out*/, Word /*mask*/, const Limbs& /*other*/) {}
  static void reduce(Limbs& /*sum*/) {}
};

}  // namespace

double isogeny_cost(const Plan& plan, const Group& group, int images, IsogenyShape shape,
                    const CostModel& costs) {
  using F = Fp<Counting<Hollow>>;
  Curve<F> curve{};
  std::array<Point<F>, kMaxImages> points{};
  const Tally before = std::exchange(tally, {});
  isogeny(curve, points.data(), images, Point<F>{}, {&plan.primes[group.first], group.size, 0}, shape,
          F::Mask::all());
  const Tally used = std::exchange(tally, before);
  const auto times = [](uint64_t count, double cost) { return static_cast<double>(count) * cost; };
  return times(used.products, 1) + times(used.squares, costs.square) + times(used.dots, costs.dot) +
         times(used.dot_terms, costs.dot_term) + times(used.sums, costs.sum);
}

IsogenyShape best_shape(const Plan& plan, const Group& group, int images, const CostModel& costs) {
  IsogenyShape best{};
  double least = isogeny_cost(plan, group, images, best, costs);
  const int pairs = plan.primes[group.first].degree / 4;
  for (int babies = 2; babies <= std::min(pairs / 2, costs.max_babies); babies++) {
    const int giants = pairs / babies;
    const int fewest_chunks = (giants + costs.max_babies - 1) / costs.max_babies;
    for (const int chunks : {fewest_chunks, fewest_chunks + 1}) {
      const IsogenyShape shape{static_cast<uint8_t>(babies),
                               static_cast<uint8_t>((giants + chunks - 1) / chunks),
                               static_cast<uint16_t>(giants)};
      if (const double cost = isogeny_cost(plan, group, images, shape, costs); cost < least) {
        best = shape;
        least = cost;
      }
    }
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
    for (int images = 0; images <= kMaxImages; images++)
      group.shapes[images] = best_shape(plan, group, images, costs);
  }
  return shaped;
}

}  // namespace warpside
