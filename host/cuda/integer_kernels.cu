#include "host/cuda/make_kernels.cuh"
#include "kernels/fp_ptx/ptx.cuh"
#include "params/embedded.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_cuda_kernels<Ptx>(Fields{});

}  // namespace

const std::span<const CudaKernel> kIntegerKernels = kKernels;

}  // namespace warpside
