#include "tests/support/rig.h"

#include <stdexcept>

#include "host/cpu/cpu_device.h"

namespace warpside::testing {
namespace {

template <const CpuRigParts& Parts, const CpuKernels& Production>
const Rig& cpu_rig() {
  static const Rig rig{
      Parts.production_probes, Parts.toy_probes, Parts.tower_probes,
      [](Kernels kernels) -> std::unique_ptr<Device> {
        if (kernels == Kernels::kProduction)
          return std::make_unique<CpuDevice>(Production.plain, Production.chains);
        return std::make_unique<CpuDevice>(kernels == Kernels::kToy ? Parts.toy : Parts.toy_with_leak);
      }};
  return rig;
}

}  // namespace

const Rig& rig_of(Backend backend, [[maybe_unused]] GpuMultiplier multiplier) {
  if (backend == Backend::kPortable) return cpu_rig<kPortableParts, kPortableKernels>();
#ifdef __x86_64__
  if (backend == Backend::kAvx512) return cpu_rig<kIfmaParts, kIfmaKernels>();
  if (backend == Backend::kAvx2) return cpu_rig<kAvx2Parts, kAvx2Kernels>();
#endif
#ifdef WARPSIDE_CUDA
  if (backend == Backend::kCuda) return multiplier == GpuMultiplier::kFp64 ? kFp64Rig : kIntegerRig;
#endif
  throw std::runtime_error("this build lacks that back end");
}

}  // namespace warpside::testing
