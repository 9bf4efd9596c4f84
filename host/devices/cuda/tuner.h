// Chooses how a GPU runs a field's kernel, by timing the candidates on a sample of real work.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "host/devices/cuda/kernel.h"
#include "host/devices/cuda/warp_mix.h"
#include "warpside/engine_options.h"

namespace warpside {

// How to run a field's kernel.
struct KernelVariant {
  const RegisterBudget* budget;
  int fp64_warps;  // of each scheduler's warps; the others take the integer multiplier
  int block;       // threads; a launch that mixes the multipliers on a full GPU takes the largest instead

  [[nodiscard]] bool is_mixed() const { return 0 < fp64_warps && fp64_warps < budget->warps_per_scheduler; }
  [[nodiscard]] auto kernel() const {
    return fp64_warps > 0 ? budget->kernels.fp64 : budget->kernels.integer;
  }
  [[nodiscard]] WarpMix mix(int run = 1) const { return {fp64_warps, budget->warps_per_scheduler, run}; }
  // Such as "the integer multiplier, 168 registers and blocks of 64".
  [[nodiscard]] std::string text() const;
};

// What the user and the card leave open. Zero means any.
struct TuningLimits {
  GpuMultiplier multiplier = GpuMultiplier::kAuto;
  int registers = 0;
  int block = 0;
  bool has_fast_fp64 = true;
};

struct Trial {
  size_t jobs;
  std::chrono::duration<double> time;

  [[nodiscard]] double rate() const { return static_cast<double>(jobs) / time.count(); }
};

// First the multipliers and the register budget, and then the block. With one candidate it measures nothing,
// and once its trials have taken a few seconds it keeps the best so far.
KernelVariant tune(const CudaKernel& kernel, const TuningLimits& limits,
                   const std::function<Trial(const KernelVariant&)>& measure);

}  // namespace warpside
