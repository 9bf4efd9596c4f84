#include "tests/support/rig.h"

#include <stdexcept>

#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/cpu_device.h"

namespace warpside::testing {
namespace {

[[maybe_unused]] Rig cpu_rig(const CpuRigParts& parts, const CpuKernels& production) {
  return {parts.production_probes, parts.toy_probes, parts.chain_field_probes,
          [&parts, &production](Kernels kernels) {
            if (kernels == Kernels::kProduction) return std::make_unique<CpuDevice>(production);
            const CpuKernels toy{{kernels == Kernels::kToyWithLeak ? parts.toy_with_leak : parts.toy, {}}};
            return std::make_unique<CpuDevice>(
                toy, kernels == Kernels::kToyWithPauses ? SliceOptions{.length = {}} : SliceOptions{});
          }};
}

}  // namespace

Rig rig_of(Backend backend, [[maybe_unused]] GpuMultiplier multiplier, [[maybe_unused]] bool is_lone) {
#ifndef WARPSIDE_WITHOUT_PORTABLE
  if (backend == Backend::kPortable) return cpu_rig(kPortableParts, kPortableBackend.kernels);
#endif
#if defined(__x86_64__) && !defined(WARPSIDE_WITHOUT_IFMA)
  if (is_lone) return cpu_rig(kIfmaLoneParts, kIfmaLoneKernels);
  if (backend == Backend::kAvx512) return cpu_rig(kIfmaParts, kIfmaBackend.kernels);
#endif
#if defined(__x86_64__) && !defined(WARPSIDE_WITHOUT_AVX2)
  if (backend == Backend::kAvx2) return cpu_rig(kAvx2Parts, kAvx2Backend.kernels);
#endif
#ifdef WARPSIDE_CUDA
  if (backend == Backend::kCuda) return gpu_rig(multiplier);
#endif
  throw std::runtime_error("this build lacks that back end");
}

}  // namespace warpside::testing
