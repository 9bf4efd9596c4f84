#include "kernels/fp_cpu/portable.h"

#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/make_kernels.h"

namespace warpside {

constinit const CpuBackend kPortableBackend{.id = Backend::kPortable,
                                            .name = "portable",
                                            .is_supported = [] { return true; },
                                            .seconds_per_product = 65e-9,
                                            .kernels = CpuKernelsOn<Portable>::kAll,
                                            .lone_kernels = nullptr};

}  // namespace warpside
