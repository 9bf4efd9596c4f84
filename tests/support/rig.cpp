#include "tests/support/rig.h"

#include <stdexcept>

#include "host/devices/cpu/cpu_device.h"

namespace warpside::testing {
namespace {

Rig cpu_rig(const CpuRigParts& parts, CpuDevice::Kernels production) {
  return {parts.production_probes, parts.toy_probes, parts.chain_field_probes,
          [&parts, production](Kernels kernels) {
            if (kernels == Kernels::kProduction)
              return std::make_unique<CpuDevice>(production.actions, production.chains);
            if (kernels == Kernels::kToyWithPauses)
              return std::make_unique<CpuDevice>(parts.toy, production.chains, SliceOptions{.length = {}});
            return std::make_unique<CpuDevice>(kernels == Kernels::kToyWithLeak ? parts.toy_with_leak
                                                                                : parts.toy);
          }};
}

}  // namespace

Rig rig_of(Backend backend, [[maybe_unused]] GpuMultiplier multiplier, [[maybe_unused]] bool is_lone) {
  if (backend == Backend::kPortable)
    return cpu_rig(kPortableParts, {kPortableKernels.plain, kPortableChains});
#if defined(__x86_64__) && !defined(WARPSIDE_NO_VECTOR_RIGS)
  if (is_lone) return cpu_rig(kIfmaLoneParts, {kIfmaLoneKernels, kIfmaLoneChains});
  if (backend == Backend::kAvx512) return cpu_rig(kIfmaParts, {kIfmaKernels.plain, kIfmaChains});
  if (backend == Backend::kAvx2) return cpu_rig(kAvx2Parts, {kAvx2Kernels.plain, kAvx2Chains});
#endif
#ifdef WARPSIDE_CUDA
  if (backend == Backend::kCuda) return gpu_rig(multiplier);
#endif
  throw std::runtime_error("this build lacks that back end");
}

}  // namespace warpside::testing
