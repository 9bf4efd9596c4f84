// Instantiates the probes and the toy kernels for a multiplier of the GPU.
#pragma once

#include "host/cuda/cuda_device.h"
#include "host/cuda/make_kernels.cuh"
#include "params/embedded.h"
#include "params/towers.h"
#include "tests/support/planted.h"
#include "tests/support/rig.h"
#include "tests/support/run_probe.h"
#include "tests/toy.h"

namespace warpside::testing {

inline constexpr int kProbeBlock = 64;

template <class F>
__global__ void probe_kernel(const Plan* plan, ProbeSpec spec, Probe* probes, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) run_probe<F>(*plan, spec, {{&probes[i]}});
}

template <class F>
void launch_probes(const Plan& plan, const ProbeSpec& spec, std::span<Probe> probes) {
  const cuda::Stream stream;
  const auto device_plan = cuda::device_array<Plan>(1);
  const auto device_probes = cuda::device_array<Probe>(probes.size());
  stream.upload(device_plan.get(), &plan, 1);
  stream.upload(device_probes.get(), probes.data(), probes.size());
  probe_kernel<F><<<(probes.size() + kProbeBlock - 1) / kProbeBlock, kProbeBlock, 0, stream.get()>>>(
      device_plan.get(), spec, device_probes.get(), probes.size());
  cuda::check(cudaGetLastError(), "launch a probe");
  stream.download(probes.data(), device_probes.get(), probes.size());
  stream.wait();
}

template <template <class> class B>
class CudaRig {
  template <class... Field>
  static constexpr std::array<ProbeKernel, sizeof...(Field)> probes(FieldList<Field...> /*fields*/) {
    return {ProbeKernel{B<Field>::kLimbBits * B<Field>::kLimbs, kMaxBabies<Fp<B<Field>>>,
                        &launch_probes<Fp<B<Field>>>}...};
  }

  template <class... Field>
  static constexpr std::array<ProbeKernel, sizeof...(Field)> complex_probes(FieldList<Field...> /*fields*/) {
    return {ProbeKernel{B<Field>::kLimbBits * B<Field>::kLimbs, 0, &launch_probes<Fp2<B<Field>>>}...};
  }

  static constexpr auto kTowerProbes = complex_probes(TowerFields{});
  static constexpr auto kProductionProbes = probes(Fields{});
  static constexpr auto kToyProbes = probes(toy::Fields{});
  static constexpr auto kToy = make_cuda_kernels<B>(toy::Fields{});
  static constexpr auto kToyWithLeak = make_cuda_kernels<B, BranchesOnDummies>(toy::Fields{});

 public:
  template <const std::span<const CudaKernel>& Production, const std::span<const CudaChainKernel>& Chains>
  static Rig rig() {
    return {kProductionProbes, kToyProbes, kTowerProbes, [](Kernels kernels) -> std::unique_ptr<Device> {
              const std::span<const CudaKernel> toy = kernels == Kernels::kToy ? kToy : kToyWithLeak;
              const Multiplier only{"", kernels == Kernels::kProduction ? Production : toy, Chains};
              return std::make_unique<CudaDevice>(
                  std::make_shared<Gpu>(0, Tuner::Options{{only}, {kProbeBlock}}));
            }};
  }
};

}  // namespace warpside::testing
