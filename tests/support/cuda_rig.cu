// Instantiates the probes and the toy kernels for the GPU.
#include "tests/support/cuda_rig.h"

#include "host/devices/cuda/actions.cuh"
#include "host/devices/cuda/modulus.h"
#include "params/chain_fields.h"
#include "params/embedded.h"
#include "tests/support/planted.h"
#include "tests/support/run_probe.h"
#include "tests/toy.h"

namespace warpside::testing {

// Unlike the product, it has a kernel for each multiplier, which compile faster. Only `Mixed` has both in
// one.
template <class Field, class Failures, bool Mixed = false>
struct ToyActions : GpuActions<Field, Failures> {
  static constexpr bool kCanMix = Mixed;
};

namespace {

constexpr int kProbeBlock = 64;
constexpr std::integer_sequence<int, 2> kMostRegisters;

template <class B>
constexpr bool kUsesTensorCores = requires {
  B::Reduction::kLayout;
};

template <class F>
__global__ void probe_kernel(const Plan* plan, const void* modulus, ProbeSpec spec, Probe* probes,
                             size_t count) {
  if constexpr (kUsesTensorCores<typename F::Backend>) F::Backend::Reduction::load(modulus);
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) run_probe<F>(*plan, spec, {{&probes[i]}});
}

template <class F>
void launch_probes(const Plan& plan, const ProbeSpec& spec, std::span<Probe> probes) {
  using B = typename F::Backend;
  const cuda::Stream stream;
  std::vector<Probe> lanes(probes.begin(), probes.end());
  cuda::DeviceArray<uint32_t> modulus;
  size_t shared_bytes = 0;
  if constexpr (kUsesTensorCores<B>) {
    constexpr ModulusLayout kLayout = B::Reduction::kLayout;
    static const std::vector<uint32_t> kWords = lay_out_modulus(B::Field::kModulus, kLayout);
    modulus = upload_modulus(kWords, kLayout, stream);
    shared_bytes = kLayout.shared_bytes(kProbeBlock / kWarpSize);
    while (lanes.size() % kWarpSize != 0) lanes.push_back(probes[0]);
  }
  const auto device_plan = cuda::device_array<Plan>(1);
  stream.upload(device_plan.get(), &plan, 1);
  cuda::DeviceBuffer buffer;
  Probe* const device_probes = buffer.upload(lanes, stream);
  probe_kernel<F>
      <<<(lanes.size() + kProbeBlock - 1) / kProbeBlock, kProbeBlock, shared_bytes, stream.get()>>>(
          device_plan.get(), modulus.get(), spec, device_probes, lanes.size());
  cuda::check(cudaGetLastError(), "launch a probe");
  stream.download(probes.data(), device_probes, probes.size());
  stream.wait();
}

template <template <class> class B, class... Field>
constexpr std::array<ProbeKernel, sizeof...(Field)> probes(FieldList<Field...> /*fields*/) {
  return {ProbeKernel{kRadixBits<B<Field>>, kMaxBabies<Fp<B<Field>>>, &launch_probes<Fp<B<Field>>>}...};
}

template <template <class> class B, class... Field>
constexpr std::array<ProbeKernel, sizeof...(Field)> complex_probes(FieldList<Field...> /*fields*/) {
  return {ProbeKernel{kRadixBits<B<Field>>, 0, &launch_probes<Fp2<B<Field>>>}...};
}

template <template <class> class B, template <class> class ForChains>
Rig rig(GpuMultiplier multiplier) {
  static constexpr auto kProduction = probes<B>(Fields{});
  static constexpr auto kToy = probes<B>(toy::Fields{});
  static constexpr auto kChainFields = complex_probes<ForChains>(ChainFields{});
  return {kProduction, kToy, kChainFields, [multiplier](Kernels kernels) {
            return std::make_unique<CudaDevice>(std::make_shared<Gpu>(gpu_options(kernels, multiplier)));
          }};
}

// The checks that plant a leak, and those that mix the multipliers, need only the largest toy field.
template <class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> toy_kernels(FieldList<Field...> /*fields*/) {
  return {
      make_cuda_kernel<ToyActions<Field, EvenFailures, std::is_same_v<Field, toy::P63>>>(kMostRegisters)...};
}

template <class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> kernels_with_leak(FieldList<Field...> /*fields*/) {
  return {std::is_same_v<Field, toy::P63>
              ? make_cuda_kernel<ToyActions<toy::P63, BranchesOnDummies>>(kMostRegisters)
              : CudaKernel{}...};
}

constexpr auto kToy = toy_kernels(toy::Fields{});
constexpr auto kToyWithLeak = kernels_with_leak(toy::Fields{});

}  // namespace

GpuOptions gpu_options(Kernels kernels, GpuMultiplier multiplier) {
  const bool is_real = kernels == Kernels::kProduction;
  const std::span<const CudaKernel> toy = kernels == Kernels::kToyWithLeak ? kToyWithLeak : kToy;
  return {.workloads = {{Actions(is_real ? kCatalog : toy::kCatalog), is_real ? kCudaActions : toy},
                        {Chains(kChainFields), kCudaChains}},
          .limits = {multiplier, 255, kProbeBlock},
          .slice = std::chrono::hours(kernels == Kernels::kToyWithPauses ? 0 : 1)};
}

Rig gpu_rig(GpuMultiplier multiplier) {
  return multiplier == GpuMultiplier::kFp64 ? rig<GpuFp64, GpuFp64ForChains>(multiplier)
                                            : rig<GpuInteger, GpuIntegerForChains>(multiplier);
}

}  // namespace warpside::testing
