#include "kernels/fp_ptx/fp64.cuh"
#include "tests/support/cuda_rig.cuh"

namespace warpside::testing {

const Rig kFp64Rig = CudaRig<PtxFp64>::rig<kFp64Kernels, kFp64Chains>();

}  // namespace warpside::testing
