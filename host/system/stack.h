// The secrets that kernels leave on a thread's stack.
#pragma once

#include <cstddef>

namespace warpside {

// The most that any kernel uses.
inline constexpr size_t kKernelStackBytes = 5 << 19;
// For the code that calls kernels, or handles keys without one.
inline constexpr size_t kHostStackBytes = 128 << 10;

// Says that this thread is about to run a kernel that uses up to so much.
void note_kernel_stack(size_t bytes);

// Wipes what the functions called since the last wipe have left on this thread's stack.
void wipe_stack();

}  // namespace warpside
