#include "host/cuda/make_kernels.cuh"
#include "kernels/fp_ptx/fp64.cuh"
#include "params/embedded.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_cuda_kernels<PtxFp64>(Fields{});

}  // namespace

const std::span<const CudaKernel> kFp64Kernels = kKernels;

}  // namespace warpside
