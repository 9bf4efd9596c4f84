#include "host/cuda/make_kernels.cuh"
#include "params/embedded.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_cuda_kernels(Fields{});

}  // namespace

const std::span<const CudaKernel> kCudaKernels = kKernels;

}  // namespace warpside
