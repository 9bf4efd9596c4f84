// Runs isogeny chains on a stream: copies the jobs in, runs each to its end, and copies them out.
#pragma once

#include <cstddef>
#include <span>

#include "host/cuda/kernel.h"
#include "host/cuda/runtime.h"

namespace warpside {

class ChainLauncher {
 public:
  // That GPU must be the current device here and in every call.
  explicit ChainLauncher(int ordinal) : ordinal_(ordinal) {}

  // Returns the number of warps. Only the GPU's local memory is left to be wiped.
  size_t run(const CudaChainKernel& kernel, int block, const TowerData& tower,
             std::span<ChainJob* const> jobs);

  // Wipes what a run that threw has left in the GPU's global memory.
  void wipe();

 private:
  // Grows as needed.
  struct Buffer {
    cuda::DeviceArray<std::byte> memory;
    size_t bytes = 0;

    template <class T>
    T* room_for(size_t count);
  };

  size_t launch(const CudaChainKernel& kernel, int block, ChainLaunch common,
                std::span<ChainJob* const> sorted);

  int ordinal_;
  cuda::Stream stream_;
  cuda::PinnedArray<ChainJob> staged_;
  size_t staged_capacity_ = 0;
  bool is_wiped_ = true;
  const TowerPlan* uploaded_ = nullptr;  // the field that the next two hold
  Buffer plan_;
  Buffer tables_;
  Buffer jobs_;
  Buffer packs_;
  Buffer trails_;
};

}  // namespace warpside
