#include "kernels/fp_cpu/ifma.h"

#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/make_kernels.h"

namespace warpside {

constinit const CpuBackend kIfmaBackend{.id = Backend::kAvx512,
                                        .name = "avx512",
                                        .is_supported = has_avx512_ifma,
                                        .seconds_per_product = 55e-9,
                                        .kernels = CpuKernelsOn<Ifma>::kAll,
                                        .lone_kernels = &kIfmaLoneKernels};

}  // namespace warpside
