#pragma once

#include <memory>
#include <span>

#include "host/cpu/kernel.h"
#include "host/device.h"

namespace warpside {

// Runs rounds on the calling thread.
class CpuDevice final : public Device {
 public:
  // Kernels are by field. A pack of one job goes to the `lone` ones, if there are any, which must have
  // one lane and as much scratch. Devices of one back end may share their plans.
  explicit CpuDevice(std::span<const CpuKernel> kernels, std::span<const CpuKernel> lone = {},
                     std::shared_ptr<ShapedPlans> plans = std::make_shared<ShapedPlans>());

  size_t advance(const Plan& plan, std::span<Job* const> jobs) override;

 private:
  std::span<const CpuKernel> kernels_;
  std::span<const CpuKernel> lone_;
  std::shared_ptr<ShapedPlans> plans_;
};

}  // namespace warpside
