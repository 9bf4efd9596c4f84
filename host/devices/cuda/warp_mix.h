#pragma once

#include <cstddef>

#include "host/devices/cuda/launch.h"

namespace warpside {

// Which warps of a launch take the FP64 multiplier: `fp64` runs of `run` warps in every `period` runs.
struct WarpMix {
  int fp64 = 0;
  int period = 1;
  int run = 1;

  [[nodiscard]] Multiplier of_warp(size_t warp) const {
    return static_cast<int>(warp / run % period) < fp64 ? Multiplier::kFp64 : Multiplier::kInteger;
  }
  [[nodiscard]] bool uses(Multiplier multiplier) const {
    return multiplier == Multiplier::kFp64 ? fp64 > 0 : fp64 < period;
  }
};

}  // namespace warpside
