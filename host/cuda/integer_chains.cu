#include "host/cuda/make_chain_kernels.cuh"
#include "kernels/fp_ptx/ptx.cuh"
#include "params/towers.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_cuda_chain_kernels<Ptx>(TowerFields{});

}  // namespace

const std::span<const CudaChainKernel> kIntegerChains = kKernels;

}  // namespace warpside
