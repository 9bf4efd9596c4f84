#include "host/cpu/cpu_device.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "host/rounds.h"
#include "warpside/bytes.h"

namespace warpside {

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
  const CpuKernel* lone = lone_.actions.empty() ? nullptr : &lone_.actions[plan.field];
  for (const auto [first, count] : packs) {
    for (size_t i = 0; i < pack.size(); i++) pack[i] = i < count ? sorted[first + i].second : &idle[i];
    if (lone != nullptr && count <= lone->jobs_in_time_of_pack) {
      for (size_t i = 0; i < count; i++) lone->advance(shaped, &pack[i]);
    } else {
      kernel.advance(shaped, pack.data());
    }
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
    const CpuChainKernel& kernel =
        count == 1 && !lone_.chains.empty() ? lone_.chains[tower.plan->field] : wide;
    for (size_t i = 0; i < pack.size(); i++)
      pack[i] = i < count ? sorted[first + i] : &(copies[i] = *sorted[first]);
    trail.resize(
        std::max(trail.size(), pack[0]->shape.trail_size() * kernel.element_bytes / sizeof(Block) + 1));
    kernel.run(tower, pack.data(), trail.data());
  }
  return packs.size();
}

}  // namespace warpside
