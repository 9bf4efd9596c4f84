#include "bench/make_loops.h"
#include "kernels/fp_cpu/avx2.h"

namespace warpside::bench {

constexpr auto kLoops = make_loops<Avx2>(Widths{});
constinit const std::span<const Loops> kAvx2Loops = kLoops;

}  // namespace warpside::bench
