// What the tests need of each back end, beyond what the engine offers.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "host/devices/cpu/kernel.h"
#include "host/scheduler/device.h"
#include "tests/support/probe.h"
#include "warpside/engine.h"

namespace warpside::testing {

struct ProbeKernel {
  int radix_bits;  // log2 of R
  int max_babies;
  void (*run)(const Plan& plan, const ProbeSpec& spec, std::span<Probe> probes);
};

// kToyWithPauses pauses before every piece.
enum class Kernels : uint8_t { kProduction, kToy, kToyWithPauses, kToyWithLeak };

struct Rig {
  // By width, and the last by field. A probe that a back end lacks has no `run`.
  std::span<const ProbeKernel> production_probes;
  std::span<const ProbeKernel> toy_probes;
  std::span<const ProbeKernel> chain_field_probes;
  std::function<std::unique_ptr<Device>(Kernels kernels)> make_device;
};

// Requires that the back end is available. `is_lone` picks what AVX-512 runs thin packs on.
Rig rig_of(Backend backend, GpuMultiplier multiplier, bool is_lone);

// The parts of rig_of. Those of back ends that this build lacks do not exist.
struct CpuRigParts {
  std::span<const ProbeKernel> production_probes;
  std::span<const ProbeKernel> toy_probes;
  std::span<const ProbeKernel> chain_field_probes;
  std::span<const CpuKernel<Actions>> toy;
  std::span<const CpuKernel<Actions>> toy_with_leak;
};
extern const CpuRigParts kPortableParts;
extern const CpuRigParts kIfmaParts;
extern const CpuRigParts kIfmaLoneParts;
extern const CpuRigParts kAvx2Parts;
Rig gpu_rig(GpuMultiplier multiplier);

}  // namespace warpside::testing
