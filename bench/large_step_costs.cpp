#include "bench/large_step_costs.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/chain/large_isogeny.h"
#include "kernels/fp_cpu/count_only.h"

namespace warpside {
namespace {

using F = Fp2<Counting<CountOnly>>;

struct Counted {
  IsogenyShape shape;
  double codomain;
  double image;

  // A walk maps a few points.
  [[nodiscard]] double typical() const { return codomain + 2 * image; }
};

Counted count(int degree, IsogenyShape shape, const OperationCosts& costs) {
  std::vector<F> scratch(large_step_scratch(shape));
  const auto with = [&](int images) {
    Curve<F> curve{};
    Point<F> point{};
    Pieces<F> pieces;
    const SqrtVeluInScratch<F> method{scratch.data(), {}, 0, {}};
    return tally_of([&] {
             isogeny(curve, &point, images, point, Degree<F::Word>(degree), shape, F::Mask::all(), pieces,
                     method);
           })
        .cost(costs);
  };
  const double codomain = with(0);
  return {shape, codomain, with(1) - codomain};
}

IsogenyShape shape_of(int degree, int babies, int chunks, bool by_tree) {
  const int giants = degree / 4 / babies;
  return {static_cast<uint16_t>(babies), static_cast<uint16_t>((giants + chunks - 1) / chunks),
          static_cast<uint16_t>(giants), by_tree};
}

}  // namespace

// The cost jumps where a transform doubles in size, and where the giants leave many points. So a coarse
// search comes first, and then a fine one around its best.
nlohmann::json large_step_costs(int degree, int bits_of_p) {
  constexpr int kMostBabiesInTable = 128;
  const auto costs = OperationCosts::of_radix52(bits_of_p / 52 + 2);
  Counted best = count(degree, {}, costs);
  const auto offer = [&](int babies) {
    for (int chunks = 1; chunks <= 8 && babies >= 2 && 4 * babies * chunks < degree; chunks++) {
      for (const bool by_tree : {true, false}) {
        if (by_tree ? chunks > 3 : babies > kMostBabiesInTable) continue;
        const Counted other = count(degree, shape_of(degree, babies, chunks, by_tree), costs);
        if (other.typical() < best.typical()) best = other;
      }
    }
  };
  const auto root = static_cast<int>(std::sqrt(degree / 4));
  const int step = std::max(1, static_cast<int>(std::bit_floor(static_cast<unsigned>(root))) / 8);
  for (int babies = root / 2 / step * step; babies <= 2 * root; babies += step) offer(babies);
  const int coarse = best.shape.babies;
  for (int babies = coarse - std::min(step, 16); babies < coarse + std::min(step, 16); babies++)
    offer(babies);

  // A ladder doubles and adds for each bit.
  const Tally ladder_step = tally_of([] {
    const Point<F> p{};
    twice(Curve<F>{}, edwards(p));
    add(edwards(p), edwards(p), p);
  });
  const auto [babies, chunk, giants, by_tree] = best.shape;
  return {{"shape", {babies, chunk, giants, by_tree}},
          {"multiple", std::lround(ladder_step.cost(costs) * std::bit_width(static_cast<unsigned>(degree)))},
          {"codomain", std::lround(best.codomain)},
          {"image", std::lround(best.image)}};
}

}  // namespace warpside
