#include "host/devices/cpu/make_kernels.h"
#include "kernels/fp_cpu/avx2.h"
#include "kernels/fp_cpu/counting.h"
#include "params/embedded.h"

namespace warpside {
namespace {

template <class Field>
using CountingAvx2 = Counting<Avx2<Field>>;

constexpr auto kPlain = make_kernels<Avx2>(Fields{});
constexpr auto kCounting = make_kernels<CountingAvx2>(Fields{});

}  // namespace

constinit const CpuKernels kAvx2Kernels{"avx2", 120e-9, kPlain, kCounting, kAvx2Chains};

}  // namespace warpside
