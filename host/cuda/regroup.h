// Sorts a GPU's jobs between rounds, so that each warp holds jobs that need the same steps.
#pragma once

#include <cstddef>
#include <cstdint>

#include "host/cuda/runtime.h"
#include "kernels/isogeny/job.h"

namespace warpside {

class Regrouper {
 public:
  // Allocates on the current device, for up to `capacity` jobs.
  explicit Regrouper(uint32_t capacity);

  // Queues a sort by regrouping_key of these running jobs, which are in device memory like the plan.
  void regroup(const Plan* plan, const Job* jobs, uint32_t count, const cuda::Stream& stream);

  // Indices of the jobs, in device memory.
  [[nodiscard]] const uint32_t* order() const { return order_.get(); }

 private:
  cuda::DeviceArray<uint64_t> keys_;
  cuda::DeviceArray<uint64_t> sorted_keys_;
  cuda::DeviceArray<uint32_t> indices_;
  cuda::DeviceArray<uint32_t> order_;
  cuda::DeviceArray<std::byte> scratch_;
  size_t scratch_bytes_ = 0;
};

}  // namespace warpside
