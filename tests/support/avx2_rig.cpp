#include "kernels/fp_cpu/avx2.h"
#include "tests/support/cpu_rig.h"

namespace warpside::testing {

constinit const CpuRigParts kAvx2Parts = CpuRig<Avx2>::kParts;

}  // namespace warpside::testing
