// Memory that never goes to swap. warpside/bytes.h offers it to containers.
#pragma once

#include <cstddef>

namespace warpside {

// Past the process's limit on locked memory, this throws std::runtime_error, unless the process has no swap
// that its pages could go to.
void lock_pages(const void* memory, size_t size);

// The same for the stack of the functions that the caller calls next, if they are of ordinary size.
void lock_stack_below();

}  // namespace warpside
