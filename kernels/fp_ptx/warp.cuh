// What the GPU's two multipliers share: a lane is a thread, and a pack is a warp.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/common/field.h"
#include "kernels/common/lanes.h"
#include "kernels/fp_ptx/modulus_layout.h"

namespace warpside::ptx {

// The driver reserves this for every thread that could be resident: 6 GiB on an H100.
inline constexpr int kScratchBytes = 24 << 10;

WARPSIDE_INLINE int lane() { return static_cast<int>(threadIdx.x % 32); }

template <class Field>
inline constexpr ModulusLayout kLayoutOf{2 * (Field::kBits / 64 + 1)};

// Makes an uploaded modulus current. Every thread of a block calls this first. The block needs the
// shared_bytes() of its layout.
template <int Limbs>
WARPSIDE_INLINE void load_modulus(const void* uploaded) {
  constexpr int kVectors = ModulusLayout{Limbs}.table();
  WARPSIDE_ROLLED
  for (int first = 0; first < kVectors && threadIdx.x < 32; first += 32) {
    const int i = smaller(first + lane(), kVectors - 1);
    shared_vectors[i] = static_cast<const uint4*>(uploaded)[i];
  }
  __syncthreads();
}

// Threads that have left the kernel do not take part.
WARPSIDE_INLINE bool any_in_warp(bool vote) { return __any_sync(0xffffffff, vote); }

// By a clock that does not follow the SM's frequency.
WARPSIDE_INLINE uint64_t nanoseconds() {
  uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

}  // namespace warpside::ptx
