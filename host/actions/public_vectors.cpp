#include "host/actions/public_vectors.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "host/actions/keys.h"
#include "host/actions/plans.h"
#include "host/system/append_only_list.h"

namespace warpside {
namespace {

struct GroupedPlan {
  const Plan* of_field;
  Plan plan;
};

// Every step of a group costs as much as its largest prime, so only close neighbours share one. Groups of 4
// to 8 primes measure about the same.
std::vector<int> sizes_of_groups(const Plan& plan) {
  constexpr int kLargestGroup = 6;
  std::vector<int> sizes;
  int limit = 0;
  for (const Prime& prime : std::span(plan.primes).first(plan.prime_count)) {
    if (prime.degree > limit || sizes.back() == kLargestGroup) {
      sizes.push_back(0);
      limit = std::min(prime.degree * 3 / 2 + 4, kLargestDegreeInGroup);
    }
    sizes.back()++;
  }
  return sizes;
}

// An estimate of the steps that the packs would take with groups of these sizes. There is none if a vector
// owes some group more than fits in a job.
std::optional<size_t> cost_in_packs(const Plan& of_field, const std::vector<int>& sizes,
                                    const Request& request, size_t lanes) {
  constexpr size_t kStepsForRound = 2;  // It draws new points.
  size_t cost = 0;
  for (size_t first = 0; first < request.secrets.size(); first += lanes) {
    std::vector<uint32_t> most(sizes.size());
    for (size_t item = first; item < std::min(first + lanes, request.secrets.size()); item++) {
      const VectorBytes vector{request.secrets[item], request.wide_exponents};
      if (!vector.has_length(of_field.prime_count)) continue;
      for (int g = 0, prime = 0; g < std::ssize(sizes); prime += sizes[g++])
        most[g] = std::max(most[g], vector.steps_for(prime, sizes[g]));
    }
    const uint32_t rounds = std::ranges::max(most);
    if (rounds > kMaxBound) return std::nullopt;
    cost += std::accumulate(most.begin(), most.end(), kStepsForRound * rounds);
  }
  return cost;
}

}  // namespace

const Plan& plan_for_public_vectors(const Plan& of_field, const Request& request, size_t lanes) {
  const std::vector<int> sizes = sizes_of_groups(of_field);
  const auto grouped = cost_in_packs(of_field, sizes, request, lanes);
  if (!grouped || grouped >= cost_in_packs(of_field, std::vector(of_field.prime_count, 1), request, lanes))
    return of_field;

  static constinit AppendOnlyList<GroupedPlan> made;
  const auto is_for_field = [&](const GroupedPlan& entry) { return entry.of_field == &of_field; };
  return made.find_or_add(is_for_field,
                          [&] {
                            return GroupedPlan{&of_field, with_groups(of_field, sizes)};
                          })
      .plan;
}

}  // namespace warpside
