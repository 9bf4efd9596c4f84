#include "host/devices/cpu/make_kernels.h"
#include "kernels/fp_cpu/counting.h"
#include "kernels/fp_cpu/ifma.h"
#include "params/embedded.h"

namespace warpside {
namespace {

template <class Field>
using CountingIfma = Counting<Ifma<Field>>;

constexpr auto kPlain = make_kernels<Ifma>(Fields{});
constexpr auto kCounting = make_kernels<CountingIfma>(Fields{});

}  // namespace

constinit const CpuKernels kIfmaKernels{"avx512", 55e-9, kPlain, kCounting, kIfmaChains};

}  // namespace warpside
