#include "host/cuda/make_chain_kernels.cuh"
#include "kernels/fp_ptx/fp64.cuh"
#include "params/towers.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_cuda_chain_kernels<PtxFp64>(TowerFields{});

}  // namespace

const std::span<const CudaChainKernel> kFp64Chains = kKernels;

}  // namespace warpside
