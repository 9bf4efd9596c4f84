#include "host/cuda/cuda_device.h"
#include "host/cuda/make_kernels.cuh"
#include "params/embedded.h"
#include "tests/support/planted.h"
#include "tests/support/rig.h"
#include "tests/support/run_probe.h"
#include "tests/toy.h"

namespace warpside::testing {
namespace {

constexpr int kBlock = 64;

template <class F>
__global__ void probe_kernel(const Plan* plan, ProbeSpec spec, Probe* probes, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) run_probe<F>(*plan, spec, {{&probes[i]}});
}

template <class F>
void run(const Plan& plan, const ProbeSpec& spec, std::span<Probe> probes) {
  const cuda::Stream stream;
  const auto device_plan = cuda::device_array<Plan>(1);
  const auto device_probes = cuda::device_array<Probe>(probes.size());
  stream.upload(device_plan.get(), &plan, 1);
  stream.upload(device_probes.get(), probes.data(), probes.size());
  probe_kernel<F><<<(probes.size() + kBlock - 1) / kBlock, kBlock, 0, stream.get()>>>(
      device_plan.get(), spec, device_probes.get(), probes.size());
  cuda::check(cudaGetLastError(), "launch a probe");
  stream.download(probes.data(), device_probes.get(), probes.size());
  stream.wait();
}

template <class... Field>
constexpr std::array<ProbeKernel, sizeof...(Field)> probes(FieldList<Field...> /*fields*/) {
  return {ProbeKernel{32 * Ptx<Field>::kLimbs, kMaxBabies<Fp<Ptx<Field>>>, &run<Fp<Ptx<Field>>>}...};
}

constexpr auto kProductionProbes = probes(Fields{});
constexpr auto kToyProbes = probes(toy::Fields{});
constexpr auto kToy = make_cuda_kernels(toy::Fields{});
constexpr auto kToyWithLeak = make_cuda_kernels<BranchesOnDummies>(toy::Fields{});

std::unique_ptr<Device> make_device(Kernels kernels) {
  if (kernels == Kernels::kProduction) return std::make_unique<CudaDevice>(kCudaKernels, 0, kBlock);
  return std::make_unique<CudaDevice>(kernels == Kernels::kToy ? kToy : kToyWithLeak, 0, kBlock);
}

}  // namespace

const Rig kCudaRig{kProductionProbes, kToyProbes, make_device};

}  // namespace warpside::testing
