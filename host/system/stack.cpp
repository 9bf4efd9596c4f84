#include "host/system/stack.h"

#include <array>
#include <cstdint>

#include "warpside/bytes.h"

namespace warpside {

[[gnu::noinline]] void wipe_stack() {
  std::array<uint8_t, kKernelStackBytes> below;
  wipe(below.data(), below.size());
}

}  // namespace warpside
