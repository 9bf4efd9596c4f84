// Memory that never goes to swap. warpside/bytes.h offers it to containers.
#pragma once

#include <cstddef>

namespace warpside {

// Past the process's limit on locked memory, this throws std::runtime_error, unless the process has no swap
// that its pages could go to.
void lock_pages(const void* memory, size_t size);

}  // namespace warpside
