// The GPU's part of rig.h.
#pragma once

#include "host/devices/cuda/cuda_device.h"
#include "tests/support/rig.h"

namespace warpside::testing {

// Nothing is tuned.
GpuOptions gpu_options(Kernels kernels, GpuMultiplier multiplier);

}  // namespace warpside::testing
