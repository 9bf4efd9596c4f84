#include "bench/make_loops.h"
#include "kernels/fp_cpu/ifma.h"

namespace warpside::bench {

constexpr auto kLoops = make_loops<Ifma>(Fields{});
constinit const std::span<const Loops> kIfmaLoops = kLoops;

}  // namespace warpside::bench
