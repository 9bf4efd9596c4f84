#include "host/cpu/cpu_device.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "host/rounds.h"
#include "warpside/bytes.h"

namespace warpside {
namespace {

// Calls run(kernel, first lane): once with the wide kernel, or for each job of a thin pack with the lone one.
template <class Kernel, class Run>
void run_pack(const Kernel& wide, std::span<const Kernel> lone, int field, size_t jobs, Run run) {
  if (lone.empty() || jobs > lone[field].jobs_in_time_of_pack) return run(wide, 0);
  for (size_t lane = 0; lane < jobs; lane++) run(lone[field], lane);
}

}  // namespace

CpuDevice::CpuDevice(Kernels kernels, Kernels lone, std::shared_ptr<ShapedPlans> plans)
    : kernels_(kernels), lone_(lone), plans_(std::move(plans)) {}

size_t CpuDevice::advance(const Plan& plan, std::span<Job* const> jobs) {
  const CpuKernel& kernel = kernels_.actions[plan.field];
  const Plan& shaped = plans_->for_round(plan, jobs, kernel.costs);

  std::vector<std::pair<uint64_t, Job*>> sorted;
  for (Job* job : jobs) sorted.emplace_back(regrouping_key(plan, *job), job);
  std::ranges::stable_sort(sorted, {}, &std::pair<uint64_t, Job*>::first);

  std::vector<Job> idle(kernel.lanes);
  std::vector<Job*> pack(kernel.lanes);
  const std::vector<PackRange> packs = cut_packs(jobs, kernel.lanes);
  for (const auto [first, count] : packs) {
    for (size_t i = 0; i < pack.size(); i++) pack[i] = i < count ? sorted[first + i].second : &idle[i];
    run_pack(kernel, lone_.actions, plan.field, count,
             [&](const CpuKernel& chosen, size_t lane) { chosen.advance(shaped, &pack[lane]); });
  }
  return packs.size();
}

size_t CpuDevice::run_chains(const TowerData& tower, std::span<ChainJob* const> jobs) {
  struct alignas(64) Block {
    std::array<std::byte, 64> bytes;
  };
  const CpuChainKernel& wide = kernels_.chains[tower.plan->field];
  const std::vector<ChainJob*> sorted = sorted_by_shape(jobs);
  const std::vector<PackRange> packs = cut_packs(sorted, wide.lanes);
  SecretVector<Block> trail;
  SecretVector<ChainJob> copies(wide.lanes);  // Spare lanes repeat the first job.
  std::vector<ChainJob*> pack(wide.lanes);
  for (const auto [first, count] : packs) {
    for (size_t i = 0; i < pack.size(); i++)
      pack[i] = i < count ? sorted[first + i] : &(copies[i] = *sorted[first]);
    trail.resize(
        std::max(trail.size(), pack[0]->shape.trail_size() * wide.element_bytes / sizeof(Block) + 1));
    run_pack(wide, lone_.chains, tower.plan->field, count, [&](const CpuChainKernel& kernel, size_t lane) {
      kernel.run(tower, &pack[lane], trail.data());
    });
  }
  return packs.size();
}

}  // namespace warpside
