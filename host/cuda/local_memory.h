#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace warpside {

// A thread's local memory is device memory, and keeps a round's secrets after the kernel ends. The
// round cannot wipe it itself, since its spills lie beyond the reach of its code. This queues a
// kernel that zeroes a frame of at least `bytes`, in as many threads as the GPU can hold at once.
void wipe_local_memory(int ordinal, size_t bytes, cudaStream_t stream);

}  // namespace warpside
