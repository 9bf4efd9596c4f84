#include "kernels/fp_cpu/ifma_lone.h"

#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/make_kernels.h"

namespace warpside {

constinit const CpuKernels kIfmaLoneKernels = CpuKernelsOn<IfmaLone>::kAll;

}  // namespace warpside
