#include "host/cpu/make_chain_kernels.h"
#include "kernels/fp_cpu/avx2.h"
#include "params/towers.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_chain_kernels<Avx2>(TowerFields{});

}  // namespace

constinit const std::span<const CpuChainKernel> kAvx2Chains = kKernels;

}  // namespace warpside
