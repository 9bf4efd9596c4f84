#include "host/cpu/cpu_device.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "host/rounds.h"

namespace warpside {

CpuDevice::CpuDevice(std::span<const CpuKernel> kernels, std::span<const CpuKernel> lone,
                     std::shared_ptr<ShapedPlans> plans)
    : kernels_(kernels), lone_(lone), plans_(std::move(plans)) {}

size_t CpuDevice::advance(const Plan& plan, std::span<Job* const> jobs) {
  const CpuKernel& kernel = kernels_[plan.field];
  const Plan& shaped = plans_->for_round(plan, jobs, kernel.costs);

  std::vector<std::pair<uint64_t, Job*>> sorted;
  for (Job* job : jobs) sorted.emplace_back(regrouping_key(plan, *job), job);
  std::ranges::stable_sort(sorted, {}, &std::pair<uint64_t, Job*>::first);

  std::vector<Job> idle(kernel.lanes);
  std::vector<Job*> pack(kernel.lanes);
  const std::vector<PackRange> packs = cut_packs(jobs, kernel.lanes);
  for (const auto [first, count] : packs) {
    for (size_t i = 0; i < pack.size(); i++) pack[i] = i < count ? sorted[first + i].second : &idle[i];
    (count == 1 && !lone_.empty() ? lone_[plan.field] : kernel).advance(shaped, pack.data());
  }
  return packs.size();
}

}  // namespace warpside
