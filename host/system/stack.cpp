#include "host/system/stack.h"

#include <sodium.h>

#include <algorithm>
#include <utility>

namespace warpside {
namespace {

thread_local constinit size_t unwiped_kernel_bytes = 0;

}  // namespace

void note_kernel_stack(size_t bytes) { unwiped_kernel_bytes = std::max(unwiped_kernel_bytes, bytes); }

void wipe_stack() { sodium_stackzero(kHostStackBytes + std::exchange(unwiped_kernel_bytes, 0)); }

}  // namespace warpside
