#pragma once

#include <memory>
#include <span>

#include "host/cuda/kernel.h"
#include "host/device.h"

namespace warpside {

// One stream of one GPU. It launches a round at a time, and regroups the jobs in between. It touches
// the GPU only when it first has work.
class CudaDevice final : public Device {
 public:
  CudaDevice(std::span<const CudaKernel> kernels, int ordinal, int block,
             std::shared_ptr<ShapedPlans> plans = std::make_shared<ShapedPlans>());
  ~CudaDevice() override;

  void run_while(const Plan& plan, std::span<Job> jobs, const std::function<bool()>& is_wanted) override;

 private:
  struct Buffers;

  void run_rounds(const Plan& plan, uint32_t count, const std::function<bool()>& is_wanted);

  std::span<const CudaKernel> kernels_;
  int ordinal_;
  int block_;
  std::shared_ptr<ShapedPlans> plans_;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace warpside
