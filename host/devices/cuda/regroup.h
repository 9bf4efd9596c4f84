// Sorts a GPU's jobs between rounds, so that each warp holds jobs that need the same steps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "host/devices/cuda/runtime.h"
#include "host/devices/cuda/slots.h"
#include "kernels/isogeny/job.h"

namespace warpside {

// Only the GPU knows what its actions still owe. The host sorts the jobs of other workloads.
template <class Job>
inline constexpr bool kIsSortedOnGpu = std::is_same_v<Job, ActionJob>;

class Regrouper {
 public:
  // Queues a sort of these slots' numbers by the regrouping_key of their running jobs. The pointers are to
  // the current device's memory.
  void regroup(const Plan* plan, const Slots& slots, uint32_t* numbers, uint32_t count,
               const cuda::Stream& stream);

 private:
  cuda::DeviceBuffer keys_;
  cuda::DeviceBuffer unsorted_;
  cuda::DeviceBuffer scratch_;
};

}  // namespace warpside
