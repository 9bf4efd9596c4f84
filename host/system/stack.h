// The secrets that kernels leave on a thread's stack.
#pragma once

#include <cstddef>

namespace warpside {

// The scratch of square-root Velu, and half as much again for everything that calls it.
inline constexpr size_t kKernelStackBytes = 3 << 19;

// Wipes that much of what the functions called so far left on this thread's stack.
void wipe_stack();

}  // namespace warpside
