// What the GPU's two fields share: one lane to a thread, and elements in local memory.
#pragma once

#include <array>

#include "kernels/common/ct.h"

namespace warpside::ptx {

// The driver reserves this for every thread that could be resident: 6 GiB on an H100.
inline constexpr int kScratchBytes = 24 << 10;

// Threads that have left the kernel do not take part.
WARPSIDE_INLINE bool any_in_warp(bool vote) { return __any_sync(0xffffffff, vote); }

// Aligned so that 16 bytes move in one access.
template <class Word, int Count>
struct alignas(16) Registers : std::array<Word, Count> {};

// An element stays in local memory, which the L1 cache holds, and only the primitives bring one into
// registers. Without these copy operations nvcc would pass and keep elements by value, and the
// callers' copies would make the multiplier spill.
template <class Word, int Count>
struct LocalLimbs : Registers<Word, Count> {
  using InRegisters = Registers<Word, Count>;

  LocalLimbs() = default;
  WARPSIDE_INLINE LocalLimbs(const LocalLimbs& other) { *this = other; }
  WARPSIDE_OUTLINE void operator=(const LocalLimbs& other) { put(other.fetch()); }

  // Taking the address stops nvcc from moving the load into the caller.
  [[nodiscard]] WARPSIDE_INLINE InRegisters fetch() const {
    asm volatile("" ::"l"(this));
    return *this;
  }

  WARPSIDE_INLINE void put(const InRegisters& words) { static_cast<InRegisters&>(*this) = words; }
};

template <class Word, int Count>
WARPSIDE_OUTLINE void blend(LocalLimbs<Word, Count>& limbs, Word mask, const LocalLimbs<Word, Count>& other) {
  auto chosen = limbs.fetch();
  ct::blend(chosen, mask, other.fetch());
  limbs.put(chosen);
}

}  // namespace warpside::ptx
