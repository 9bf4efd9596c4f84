#include "host/cuda/cuda_device.h"

#include <algorithm>

#include "params/embedded.h"

namespace warpside {

Tuner::Choice CudaDevice::prepare(const Plan& plan) {
  cuda::check(cudaSetDevice(gpu_->ordinal), "select the device");
  if (!launcher_) launcher_.emplace(gpu_->ordinal);
  return gpu_->tuner.choice_for(plan, *launcher_);
}

// Chains follow the choice for the smallest field of actions, which is of about their size.
size_t CudaDevice::run_chains(const TowerData& tower, std::span<ChainJob* const> jobs) {
  const Tuner::Choice choice =
      prepare(*std::ranges::min_element(kCatalog.fields, {}, &FieldData::bits)->plan);
  if (!chain_launcher_) chain_launcher_.emplace(gpu_->ordinal);
  return chain_launcher_->run(choice.multiplier->chains[tower.plan->field], choice.block, tower, jobs);
}

size_t CudaDevice::advance(const Plan& plan, std::span<Job* const> jobs) {
  const LaunchChoice choice = prepare(plan);
  return launcher_->advance(choice, gpu_->plans.for_round(plan, jobs, choice.kernel->costs), jobs);
}

void CudaDevice::wipe() {
  if (chain_launcher_) chain_launcher_->wipe();
  if (launcher_) launcher_->wipe();
}

}  // namespace warpside
