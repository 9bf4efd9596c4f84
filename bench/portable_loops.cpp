#include "bench/make_loops.h"
#include "kernels/fp_cpu/portable.h"

namespace warpside::bench {

constexpr auto kLoops = make_loops<Portable>(Widths{});
constinit const std::span<const Loops> kPortableLoops = kLoops;

}  // namespace warpside::bench
