#include "kernels/fp_cpu/ifma.h"
#include "tests/support/cpu_rig.h"

namespace warpside::testing {

constinit const CpuRigParts kIfmaParts = CpuRig<Ifma>::kParts;

}  // namespace warpside::testing
