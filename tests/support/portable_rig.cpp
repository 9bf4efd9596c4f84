#include "kernels/fp_cpu/portable.h"
#include "tests/support/cpu_rig.h"

namespace warpside::testing {

constinit const CpuRigParts kPortableParts = CpuRig<Portable>::kParts;

}  // namespace warpside::testing
