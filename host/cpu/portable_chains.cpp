#include "host/cpu/make_chain_kernels.h"
#include "kernels/fp_cpu/portable.h"
#include "params/towers.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_chain_kernels<Portable>(TowerFields{});

}  // namespace

constinit const std::span<const CpuChainKernel> kPortableChains = kKernels;

}  // namespace warpside
