#include "host/cuda/cuda_device.h"

namespace warpside {

size_t CudaDevice::advance(const Plan& plan, std::span<Job* const> jobs) {
  cuda::check(cudaSetDevice(gpu_->ordinal), "select the device");
  if (!launcher_) launcher_.emplace(gpu_->ordinal);
  const LaunchChoice choice = gpu_->tuner.choice_for(plan, *launcher_);
  return launcher_->advance(choice, gpu_->plans.for_round(plan, jobs, choice.kernel->costs), jobs);
}

void CudaDevice::wipe() {
  if (launcher_) launcher_->wipe();
}

}  // namespace warpside
