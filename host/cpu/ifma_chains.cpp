#include "host/cpu/make_chain_kernels.h"
#include "kernels/fp_cpu/ifma.h"
#include "params/towers.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_chain_kernels<Ifma>(TowerFields{});

}  // namespace

constinit const std::span<const CpuChainKernel> kIfmaChains = kKernels;

}  // namespace warpside
