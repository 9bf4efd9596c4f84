#pragma once

#include <memory>
#include <span>

#include "host/cpu/kernel.h"
#include "host/device.h"

namespace warpside {

// Runs jobs on the calling thread, and regroups them into packs after every round.
class CpuDevice final : public Device {
 public:
  // Devices of one back end may share their plans.
  explicit CpuDevice(std::span<const CpuKernel> kernels,
                     std::shared_ptr<ShapedPlans> plans = std::make_shared<ShapedPlans>());

  void run_while(const Plan& plan, std::span<Job> jobs, const std::function<bool()>& is_wanted) override;

 private:
  std::span<const CpuKernel> kernels_;
  std::shared_ptr<ShapedPlans> plans_;
};

// Wipes what the functions called so far left on this thread's stack.
void wipe_stack();

}  // namespace warpside
