#include "kernels/fp_ptx/ptx.cuh"
#include "tests/support/cuda_rig.cuh"

namespace warpside::testing {

const Rig kIntegerRig = CudaRig<Ptx>::rig<kIntegerKernels, kIntegerChains>();

}  // namespace warpside::testing
