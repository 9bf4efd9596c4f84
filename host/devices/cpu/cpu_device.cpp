#include "host/devices/cpu/cpu_device.h"

#include <utility>
#include <vector>

namespace warpside {

CpuDevice::CpuDevice(const CpuKernels& kernels, SliceOptions slices, const CpuKernels* lone,
                     std::shared_ptr<Shaped> shaped)
    : kernels_(kernels),
      lone_(lone),
      shaped_(std::move(shaped)),
      runners_(Workloads::make_each<PackRunner>(slices)) {}

size_t CpuDevice::advance(const Program& program, JobList jobs) {
  size_t packs = 0;
  Workloads::with_workload_of(program, [&]<class W>() {
    const auto& parameters = parameters_of<W>(program);
    std::vector<typename W::Job*> sorted = jobs_of<W>(jobs);
    W::sort_for_packs(parameters, sorted);
    const CpuKernel<W>& wide = kernels_.of<W>()[kernel_of<W>(program)];
    const CpuKernel<W>* lone = lone_ != nullptr ? &lone_->of<W>()[kernel_of<W>(program)] : nullptr;
    const auto& shaped = std::get<ShapedOf<W>>(*shaped_).for_round(parameters, sorted, wide.costs);
    packs = std::get<PackRunner<W>>(runners_).run(shaped, std::move(sorted), wide, lone);
  });
  return packs;
}

void CpuDevice::release(const Program& program, JobList jobs) {
  Workloads::with_workload_of(
      program, [&]<class W>() { std::get<PackRunner<W>>(runners_).release(jobs_of<W>(jobs)); });
}

}  // namespace warpside
