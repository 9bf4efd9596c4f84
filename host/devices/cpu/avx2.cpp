#include "kernels/fp_cpu/avx2.h"

#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/make_kernels.h"

namespace warpside {

constinit const CpuBackend kAvx2Backend{.id = Backend::kAvx2,
                                        .name = "avx2",
                                        .is_supported = has_avx2_and_fma,
                                        .seconds_per_product = 120e-9,
                                        .kernels = CpuKernelsOn<Avx2>::kAll,
                                        .lone_kernels = &kPortableBackend.kernels};

}  // namespace warpside
