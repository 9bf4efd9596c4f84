#include "host/devices/cpu/make_chain_kernels.h"
#include "kernels/fp_cpu/ifma.h"
#include "params/chain_fields.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_chain_kernels<Ifma>(ChainFields{});

}  // namespace

constinit const std::span<const CpuChainKernel> kIfmaChains = kKernels;

}  // namespace warpside
