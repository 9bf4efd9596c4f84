// Gives a CPU back end the clock by which its long work pauses. See kernels/common/pieces.h.
#pragma once

#include <cstdint>

#include "kernels/common/pieces.h"

namespace warpside {

// It steps only every few milliseconds, and so is quick enough to read before every piece.
uint64_t coarse_nanoseconds();

template <class B>
struct WithClock : B {
  static uint64_t nanoseconds() { return coarse_nanoseconds(); }
};

// When a kernel is to pause, and where it saves its work. By default it never does.
struct TimeSlice {
  SavedState saved{};
  uint64_t end = UINT64_MAX;
};

}  // namespace warpside
