#pragma once

#include <memory>
#include <span>

#include "host/devices/cpu/kernel.h"
#include "host/devices/cpu/pack_runner.h"
#include "host/scheduler/device.h"

namespace warpside {

// Runs rounds on the calling thread, for one slice of time in each call.
class CpuDevice final : public Device {
 public:
  // By field.
  struct Kernels {
    std::span<const CpuKernel> actions;
    std::span<const CpuChainKernel> chains;
  };

  // The jobs of a thin pack go to the `lone` kernels, if there are any, which must have one lane, as much
  // scratch and elements no larger. Devices of one back end may share their plans.
  CpuDevice(Kernels kernels, Kernels lone, std::shared_ptr<ShapedPlans> plans, SliceOptions slices);
  explicit CpuDevice(std::span<const CpuKernel> actions, std::span<const CpuChainKernel> chains = {},
                     SliceOptions slices = {})
      : CpuDevice({actions, chains}, {{}, {}}, std::make_shared<ShapedPlans>(), slices) {}

  size_t advance(const Plan& plan, std::span<ActionJob* const> jobs) override;
  size_t run_chains(const ChainFieldData& tower, std::span<ChainJob* const> jobs) override;
  void release(std::span<ActionJob* const> jobs) override { actions_.release(jobs); }
  void release(std::span<ChainJob* const> jobs) override { chains_.release(jobs); }

 private:
  Kernels kernels_;
  Kernels lone_;
  std::shared_ptr<ShapedPlans> plans_;
  PackRunner<ActionJob> actions_;
  PackRunner<ChainJob> chains_;
};

}  // namespace warpside
