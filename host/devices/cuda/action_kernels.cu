#include "host/devices/cuda/actions.cuh"
#include "params/embedded.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_cuda_kernels<GpuActions>(Fields{});

}  // namespace

const std::span<const CudaKernel> kCudaActions = kKernels;

}  // namespace warpside
