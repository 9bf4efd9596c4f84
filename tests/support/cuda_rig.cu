// Instantiates the probes and the toy kernels for the GPU.
#include "tests/support/cuda_rig.h"

#include <map>

#include "host/devices/cuda/actions.cuh"
#include "host/devices/cuda/modulus.h"
#include "kernels/chain/multiples.h"
#include "params/chain_fields.h"
#include "tests/support/planted.h"
#include "tests/support/run_probe.h"
#include "tests/toy.h"

namespace warpside::testing {

// Unlike the product, it has a kernel for each multiplier, which compile faster.
struct ActionsWithLeak : GpuActions<toy::Field, BranchesOnDummies> {
  static constexpr bool kCanMix = false;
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
  ptx::load_modulus<ptx::kLayoutOf<typename F::Field>.limbs>(modulus);
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) run_probe<F>(*plan, spec, {{&probes[i]}});
}

template <class F>
void launch_probes(const Plan& plan, const ProbeSpec& spec, std::span<Probe> probes) {
  using B = typename F::Backend;
  const cuda::Stream stream;
  std::vector<Probe> lanes(probes.begin(), probes.end());
  using Field = typename F::Field;
  constexpr ModulusLayout kLayout = ptx::kLayoutOf<Field>;
  static std::map<decltype(Modulus::words), std::vector<uint32_t>> laid_out;
  std::vector<uint32_t>& words = laid_out[plan.modulus.words];
  if constexpr (Fixed<Field>) {
    if (words.empty()) words = lay_out_modulus(Field::kModulus, kLayout);
  } else {
    if (words.empty()) words = GpuActions<Field>::lay_out(&plan);
  }
  const auto modulus = upload_modulus(words, kLayout, stream);
  const size_t shared_bytes = kLayout.shared_bytes(kProbeBlock / kWarpSize);
  while (kUsesTensorCores<B> && lanes.size() % kWarpSize != 0) lanes.push_back(probes[0]);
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

template <template <class> class B, class Field>
constexpr ProbeKernel probe() {
  if constexpr (!GpuActions<Field>::kHasInteger && !std::is_same_v<B<Field>, GpuFp64<Field>>) {
    return {};
  } else {
    return {kRadixBits<B<Field>>, kMaxBabies<Fp<B<Field>>>, &launch_probes<Fp<B<Field>>>};
  }
}

template <template <class> class B, class... Field>
constexpr std::array<ProbeKernel, sizeof...(Field)> probes(FieldList<Field...> /*fields*/) {
  return {probe<B, Field>()...};
}

// A field with large primes has no kernel for the integer multiplier.
template <class B>
constexpr ProbeKernel complex_probe() {
  if constexpr (HasLargePrimes<B> && kUsesTensorCores<B>) {
    return {};
  } else {
    return {kRadixBits<B>, 0, &launch_probes<Fp2<B>>};
  }
}

template <template <class> class B, class... Field>
constexpr std::array<ProbeKernel, sizeof...(Field)> complex_probes(FieldList<Field...> /*fields*/) {
  return {complex_probe<B<Field>>()...};
}

template <template <class> class B, template <class> class ForChains>
Rig rig(GpuMultiplier multiplier) {
  static constexpr auto kProduction = probes<B>(Widths{});
  static constexpr auto kToy = probes<B>(toy::Widths{});
  static constexpr auto kChainFields = complex_probes<ForChains>(ChainFields{});
  return {kProduction, kToy, kChainFields, [multiplier](Kernels kernels) {
            return std::make_unique<CudaDevice>(std::make_shared<Gpu>(gpu_options(kernels, multiplier)));
          }};
}

constexpr std::array kToy{make_cuda_kernel<GpuActions<toy::Field>>(kMostRegisters)};
constexpr std::array kToyWithLeak{make_cuda_kernel<ActionsWithLeak>(kMostRegisters)};

}  // namespace

GpuOptions gpu_options(Kernels kernels, GpuMultiplier multiplier) {
  const bool is_real = kernels == Kernels::kProduction;
  const std::span<const CudaKernel> toy = kernels == Kernels::kToyWithLeak ? kToyWithLeak : kToy;
  return {.workloads = {{is_real ? Actions() : Actions(toy::kCatalog), is_real ? kCudaActions : toy},
                        {Chains(kChainFields), kCudaChains}},
          .limits = {multiplier, 255, kProbeBlock},
          .slice = std::chrono::hours(kernels == Kernels::kToyWithPauses ? 0 : 1)};
}

Rig gpu_rig(GpuMultiplier multiplier) {
  return multiplier == GpuMultiplier::kFp64 ? rig<GpuFp64, GpuFp64ForChains>(multiplier)
                                            : rig<GpuInteger, GpuIntegerForChains>(multiplier);
}

}  // namespace warpside::testing
