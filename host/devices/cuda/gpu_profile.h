// What the scheduler is told of a GPU before anything is measured. Nothing here calls CUDA.
#pragma once

#include <cstddef>

#include "host/devices/cuda/launch.h"
#include "host/scheduler/speed_estimate.h"
#include "warpside/engine_options.h"

namespace warpside {

// While one stream copies or regroups, the other computes.
inline constexpr int kStreamsPerGpu = 2;
// How long a lone warp takes for a unit of cost. A product of 512 bits keeps the integer multiplier for about
// 1,000 clocks, and there are some waits.
inline constexpr double kGpuSecondsPerCost = 0.8e-6;

// Of one stream.
inline DeviceProfile gpu_profile(size_t sms, const EngineOptions& options) {
  constexpr size_t kDefaultJobsPerSm = 256;
  // Each of an SM's four schedulers can keep its multipliers nearly busy with one warp.
  constexpr size_t kWidthPerSm = 128;
  return {.lanes = kWarpSize,
          .width = kWidthPerSm * sms / kStreamsPerGpu,
          .largest_batch = options.max_batch > 0 ? options.max_batch : kDefaultJobsPerSm * sms,
          .merges = true,
          .seconds_per_cost = kGpuSecondsPerCost};
}

}  // namespace warpside
