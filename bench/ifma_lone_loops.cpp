#include "bench/make_loops.h"
#include "kernels/fp_cpu/ifma_lone.h"

namespace warpside::bench {

constexpr auto kLoops = make_loops<IfmaLone>(Widths{});
constinit const std::span<const Loops> kIfmaLoneLoops = kLoops;

}  // namespace warpside::bench
