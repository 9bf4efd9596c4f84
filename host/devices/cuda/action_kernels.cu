#include "host/devices/cuda/actions.cuh"

namespace warpside {
namespace {

constexpr auto kKernels = make_cuda_kernels<GpuActions>(Widths{});

}  // namespace

const std::span<const CudaKernel> kCudaActions = kKernels;

}  // namespace warpside
