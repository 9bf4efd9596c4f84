// What the GPU's two multipliers share: a lane is a thread, and a pack is a warp.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"

namespace warpside::ptx {

// The driver reserves this for every thread that could be resident: 6 GiB on an H100.
inline constexpr int kScratchBytes = 24 << 10;

WARPSIDE_INLINE int lane() { return static_cast<int>(threadIdx.x % 32); }

// Threads that have left the kernel do not take part.
WARPSIDE_INLINE bool any_in_warp(bool vote) { return __any_sync(0xffffffff, vote); }

// By a clock that does not follow the SM's frequency.
WARPSIDE_INLINE uint64_t nanoseconds() {
  uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

}  // namespace warpside::ptx
