#include "host/devices/cpu/make_chain_kernels.h"
#include "kernels/fp_cpu/portable.h"
#include "params/chain_fields.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_chain_kernels<Portable>(ChainFields{});

}  // namespace

constinit const std::span<const CpuChainKernel> kPortableChains = kKernels;

}  // namespace warpside
