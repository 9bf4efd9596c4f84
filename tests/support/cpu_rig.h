// Instantiates the probes and the toy kernels for a CPU back end.
#pragma once

#include "host/devices/cpu/make_kernels.h"
#include "params/chain_fields.h"
#include "tests/support/planted.h"
#include "tests/support/rig.h"
#include "tests/support/run_probe.h"
#include "tests/toy.h"

namespace warpside::testing {

template <template <class> class B>
class CpuRig {
  template <class F>
  static void run(const Plan& plan, const ProbeSpec& spec, std::span<Probe> probes) {
    constexpr size_t kWidth = kLanes<typename F::Word>;
    make_current<typename F::Backend>(plan.modulus);
    Probe spare{};
    for (size_t first = 0; first < probes.size(); first += kWidth) {
      Pack<typename F::Word, Probe> pack{};
      for (size_t i = 0; i < kWidth; i++)
        pack.items[i] = first + i < probes.size() ? &probes[first + i] : &spare;
      run_probe<F>(plan, spec, pack);
    }
  }

  template <class... Field>
  static constexpr std::array<ProbeKernel, sizeof...(Field)> probes(FieldList<Field...> /*fields*/) {
    return {ProbeKernel{kRadixBits<B<Field>>, kMaxBabies<Fp<B<Field>>>, &run<Fp<B<Field>>>}...};
  }

  template <class... Field>
  static constexpr std::array<ProbeKernel, sizeof...(Field)> complex_probes(FieldList<Field...> /*fields*/) {
    return {ProbeKernel{kRadixBits<B<Field>>, 0, &run<Fp2<B<Field>>>}...};
  }

  static constexpr auto kChainFieldProbes = complex_probes(ChainFields{});
  static constexpr auto kProductionProbes = probes(Widths{});
  static constexpr auto kToyProbes = probes(toy::Widths{});
  static constexpr auto kToy = make_kernels<B, CpuActions>(toy::Widths{});
  static constexpr auto kToyWithLeak = make_kernels<B, CpuActions, BranchesOnDummies>(toy::Widths{});

 public:
  static constexpr CpuRigParts kParts{kProductionProbes, kToyProbes, kChainFieldProbes, kToy, kToyWithLeak};
};

}  // namespace warpside::testing
