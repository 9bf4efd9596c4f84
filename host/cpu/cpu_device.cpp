#include "host/cpu/cpu_device.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "warpside/bytes.h"

namespace warpside {

CpuDevice::CpuDevice(std::span<const CpuKernel> kernels, std::shared_ptr<ShapedPlans> plans)
    : kernels_(kernels), plans_(std::move(plans)) {}

void CpuDevice::run_while(const Plan& plan, std::span<Job> jobs, const std::function<bool()>& is_wanted) {
  const CpuKernel& kernel = kernels_[plan.field];
  // Validation alone computes no isogeny, and need not wait for shapes.
  const bool acts = std::any_of(jobs.begin(), jobs.end(), [](const Job& job) { return job.total_debt > 0; });
  const Plan& shaped = acts ? plans_->get(plan, kernel.costs) : plan;

  std::vector<Job> idle(kernel.lanes);
  std::vector<Job*> pack(kernel.lanes);
  std::vector<std::pair<uint64_t, Job*>> running;
  do {
    running.clear();
    const bool prepares = std::any_of(jobs.begin(), jobs.end(), is_preparing);
    for (Job& job : jobs) {
      if (prepares ? is_preparing(job) : is_running(job))
        running.emplace_back(regrouping_key(plan, job), &job);
    }
    std::sort(running.begin(), running.end());
    for (size_t first = 0; first < running.size(); first += pack.size()) {
      for (size_t i = 0; i < pack.size(); i++)
        pack[i] = first + i < running.size() ? running[first + i].second : &idle[i];
      kernel.advance(shaped, pack.data());
    }
  } while (!running.empty() && is_wanted());
  wipe_stack();
}

[[gnu::noinline]] void wipe_stack() {
  // The scratch of square-root Velu, and half as much again for everything that calls it.
  std::array<uint8_t, 3 << 19> below;
  wipe(below.data(), below.size());
}

}  // namespace warpside
