#include "bench/make_loops.h"
#include "kernels/fp_cpu/ifma.h"

namespace warpside::bench {

constexpr auto kLoops = make_loops<Ifma>(Widths{});
constinit const std::span<const Loops> kIfmaLoops = kLoops;

void ifma_at_peak(int times) {
  constexpr int kChains = 20;
  IfmaMultiplier::Word factor{};
  std::array<IfmaMultiplier::Word, kChains> initial{};
  keep(factor);
  keep(initial);
  auto sums = fp52::Product<IfmaMultiplier>::fetch<kChains>(initial.data());
  for (int i = 0; i < times; i += kChains) {
    WARPSIDE_UNROLL
    for (int k = 0; k < kChains; k++) sums[k] = IfmaMultiplier::add_low(sums[k], factor, factor);
  }
  fp52::Product<IfmaMultiplier>::put(initial.data(), sums);
  keep(initial);
}

}  // namespace warpside::bench
