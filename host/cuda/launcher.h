// Runs rounds on one stream: copies the jobs in, regroups and advances them, and copies them out.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "host/cuda/kernel.h"
#include "host/cuda/runtime.h"

namespace warpside {

struct LaunchChoice {
  const CudaKernel* kernel;
  int block;
};

class Launcher {
 public:
  // That GPU must be the current device here and in every call.
  explicit Launcher(int ordinal);
  ~Launcher();

  // Returns the number of warps.
  size_t advance(LaunchChoice choice, const Plan& plan, std::span<Job* const> jobs);
  // Of the last round's kernel alone.
  [[nodiscard]] float milliseconds() const;

  // The copies of the jobs, and the GPU's local memory.
  void wipe();

 private:
  struct Buffers;

  void wipe_jobs();

  int ordinal_;
  cuda::Stream stream_;
  cuda::Event start_ = cuda::make_event(cudaEventDefault);
  cuda::Event stop_ = cuda::make_event(cudaEventDefault);
  cuda::DeviceArray<Plan> plan_ = cuda::device_array<Plan>(1);
  std::unique_ptr<Buffers> buffers_;
  size_t unwiped_jobs_ = 0;
};

}  // namespace warpside
