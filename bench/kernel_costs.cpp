// Counts the operations of the real kernels for the planner, for a field that need not be in this build.
//
// Reads {"bits", "primes": [[degree, chain, chain length], ...], "groups": [[first, size], ...]}.
// Each cost that it prints is [multiplications, squarings, time on IFMA in multiplications].
// Or it reads {"bits", "large_primes"} of a field for chains, and prints a list of large_step_costs.
#include <iostream>
#include <nlohmann/json.hpp>

#include "bench/large_step_costs.h"
#include "host/actions/shapes.h"
#include "kernels/fp_cpu/count_only.h"
#include "kernels/isogeny/addition_chain.h"
#include "kernels/isogeny/elligator.h"
#include "kernels/isogeny/sqrt_velu.h"

namespace warpside {
namespace {

using nlohmann::json;

json count_for_chains(const json& input) {
  json output;
  for (const int prime : input.at("large_primes"))
    output.push_back(large_step_costs(prime, input.at("bits")));
  return output;
}

json count(const json& input) {
  if (input.contains("large_primes")) return count_for_chains(input);
  Plan plan{};
  for (const json& prime : input.at("primes"))
    plan.primes.at(plan.prime_count++) = {prime[0], 0, prime[1], prime[2]};
  constexpr size_t kScratchBytes = 1 << 20;  // of IFMA, where a limb has 64 bytes
  const int limbs = input.at("bits").get<int>() / 52 + 1;
  const CostModel costs{OperationCosts::of_radix52(limbs),
                        max_babies(UINT16_MAX, kScratchBytes / (64 * limbs))};
  const auto entry = [&](const Tally& used) {
    return json{used.multiplications(), used.squares, used.cost(costs)};
  };

  const Curve<CountOnlyFp> curve{};
  Point<CountOnlyFp> point{};
  const auto chain = [&](int first, int candidates) {
    return entry(tally_of([&] { multiply(curve, point, {&plan.primes[first], candidates, 0}); }));
  };
  json output{
      {"elligator", entry(tally_of([&] { elligator(curve, point.x, point.z, CountOnlyFp::Mask::all()); }))},
      {"times_two", entry(tally_of([&] { times_two(curve, point); }))}};
  for (int i = 0; i < plan.prime_count; i++) {
    output["chain"].push_back(chain(i, 1));
    if (i > 0) output["chain_of_neighbours"].push_back(chain(i - 1, 2));
  }
  for (const json& range : input.at("groups")) {
    const Group group{range[0], range[1], 0, {}};
    output["chain_of_group"].push_back(chain(group.first, group.size));
    json by_images;
    const Shapes shapes = best_shapes(plan, group, costs);
    for (int images = 0; images <= kMaxImages; images++) {
      by_images.push_back(entry(isogeny_tally(plan, group, images, shapes[smaller(images, kShapes - 1)])));
    }
    output["isogeny"].push_back(by_images);
  }
  return output;
}

}  // namespace
}  // namespace warpside

int main() try {
  std::cout << warpside::count(nlohmann::json::parse(std::cin)) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "kernel_costs: " << error.what() << '\n';
  return 1;
}
