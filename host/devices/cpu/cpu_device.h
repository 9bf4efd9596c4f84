#pragma once

#include <memory>

#include "host/devices/cpu/kernel.h"
#include "host/devices/cpu/pack_runner.h"
#include "host/scheduler/device.h"

namespace warpside {

// Runs rounds on the calling thread, for one slice of time in each call.
class CpuDevice final : public Device {
 public:
  template <class W>
  using ShapedOf = typename W::Shaped;
  using Shaped = Workloads::Each<ShapedOf>;

  // `lone` is as in CpuBackend. Devices of one back end may share their shaped parameters.
  explicit CpuDevice(const CpuKernels& kernels, SliceOptions slices = {}, const CpuKernels* lone = nullptr,
                     std::shared_ptr<Shaped> shaped = std::make_shared<Shaped>());

  size_t advance(const Program& program, JobList jobs) override;
  void release(const Program& program, JobList jobs) override;

 private:
  CpuKernels kernels_;
  const CpuKernels* lone_;
  std::shared_ptr<Shaped> shaped_;
  Workloads::Each<PackRunner> runners_;
};

}  // namespace warpside
