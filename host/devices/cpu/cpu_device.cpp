#include "host/devices/cpu/cpu_device.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "host/rounds.h"

namespace warpside {

CpuDevice::CpuDevice(Kernels kernels, Kernels lone, std::shared_ptr<ShapedPlans> plans, SliceOptions slices)
    : kernels_(kernels),
      lone_(lone),
      plans_(std::move(plans)),
      actions_(slices),
      chains_({.length = slices.length}) {}

size_t CpuDevice::advance(const Plan& plan, std::span<ActionJob* const> jobs) {
  const CpuKernel& wide = kernels_.actions[plan.field];
  const Plan& shaped = plans_->for_round(plan, jobs, wide.costs);

  std::vector<std::pair<uint64_t, ActionJob*>> keyed;
  for (ActionJob* job : jobs) keyed.emplace_back(regrouping_key(plan, *job), job);
  std::ranges::stable_sort(keyed, {}, &std::pair<uint64_t, ActionJob*>::first);
  std::vector<ActionJob*> sorted(jobs.size());
  std::ranges::transform(keyed, sorted.begin(), &std::pair<uint64_t, ActionJob*>::second);

  const auto bind = [&](const CpuKernel& kernel) {
    return PackRunner<ActionJob>::Kernel{static_cast<size_t>(kernel.lanes), kernel.saved_bytes, 0,
                                   kernel.jobs_in_time_of_pack,
                                   [&](ActionJob* const* lanes, void* /*trail*/, const TimeSlice& slice) {
                                     return kernel.advance(shaped, lanes, slice);
                                   }};
  };
  return actions_.run(std::move(sorted), bind(wide),
                      lone_.actions.empty() ? PackRunner<ActionJob>::Kernel{} : bind(lone_.actions[plan.field]));
}

size_t CpuDevice::run_chains(const ChainFieldData& tower, std::span<ChainJob* const> jobs) {
  const auto bind = [&](const CpuChainKernel& kernel) {
    return PackRunner<ChainJob>::Kernel{static_cast<size_t>(kernel.lanes), kernel.saved_bytes,
                                        kernel.element_bytes, kernel.jobs_in_time_of_pack,
                                        [&](ChainJob* const* lanes, void* trail, const TimeSlice& slice) {
                                          return kernel.run(tower, lanes, trail, slice);
                                        }};
  };
  const int field = tower.plan->field;
  return chains_.run(sorted_by_shape(jobs), bind(kernels_.chains[field]),
                     lone_.chains.empty() ? PackRunner<ChainJob>::Kernel{} : bind(lone_.chains[field]));
}

}  // namespace warpside
