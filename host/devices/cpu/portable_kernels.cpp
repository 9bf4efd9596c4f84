#include "host/devices/cpu/make_kernels.h"
#include "kernels/fp_cpu/counting.h"
#include "kernels/fp_cpu/portable.h"
#include "params/embedded.h"

namespace warpside {
namespace {

template <class Field>
using CountingPortable = Counting<Portable<Field>>;

constexpr auto kPlain = make_kernels<Portable>(Fields{});
constexpr auto kCounting = make_kernels<CountingPortable>(Fields{});

}  // namespace

constinit const CpuKernels kPortableKernels{"portable", 65e-9, kPlain, kCounting, kPortableChains};

}  // namespace warpside
