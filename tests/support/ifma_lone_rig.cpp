#include "kernels/fp_cpu/ifma_lone.h"
#include "tests/support/cpu_rig.h"

namespace warpside::testing {

constinit const CpuRigParts kIfmaLoneParts = CpuRig<IfmaLone>::kParts;

}  // namespace warpside::testing
