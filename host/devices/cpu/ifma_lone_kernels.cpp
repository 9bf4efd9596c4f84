#include "host/devices/cpu/make_kernels.h"
#include "kernels/fp_cpu/ifma_lone.h"
#include "params/embedded.h"

namespace warpside {
namespace {

constexpr auto kKernels = make_kernels<IfmaLone>(Fields{});

}  // namespace

constinit const std::span<const CpuKernel> kIfmaLoneKernels = kKernels;

}  // namespace warpside
