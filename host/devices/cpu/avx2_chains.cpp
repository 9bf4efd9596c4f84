#include "host/devices/cpu/make_chain_kernels.h"
#include "kernels/fp_cpu/avx2.h"
#include "params/chain_fields.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_chain_kernels<Avx2>(ChainFields{});

}  // namespace

constinit const std::span<const CpuChainKernel> kAvx2Chains = kKernels;

}  // namespace warpside
