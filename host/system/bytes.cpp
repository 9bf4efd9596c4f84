#include "warpside/bytes.h"

#include <sodium.h>

namespace warpside {

void wipe(void* memory, size_t size) {
  if (size > 0) sodium_memzero(memory, size);
}

}  // namespace warpside
