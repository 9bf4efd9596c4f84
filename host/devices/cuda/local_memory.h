#pragma once

#include <atomic>
#include <cstddef>
#include <shared_mutex>

#include "host/devices/cuda/runtime.h"

namespace warpside {

// A thread's local memory is device memory, and keeps a round's secrets after the kernel ends. The
// round cannot wipe it itself, since its spills lie beyond the reach of its code. All the streams of a
// GPU share it, and the driver moves it when a kernel needs a larger frame than any before.
class LocalMemory {
 public:
  static LocalMemory& of(int ordinal);

  // Makes room for frames of this size, once no round is running. While the lock is held, the memory
  // stays where it is.
  std::shared_lock<std::shared_mutex> reserve(size_t frame_bytes, const cuda::Stream& stream);

  // Queues a kernel that zeroes the largest frame so far, in as many threads as the GPU can hold.
  // Slots that another stream occupies are left to that stream's own wipe.
  void wipe(const cuda::Stream& stream) const;

 private:
  std::shared_mutex mutex_;
  std::atomic<size_t> frame_bytes_ = 0;
};

}  // namespace warpside
