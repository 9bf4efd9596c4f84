#include "kernels/common/ct.h"

namespace warpside::ct {

[[gnu::weak]] void declassify_bytes(void* /*bytes*/, size_t /*size*/) {}

}  // namespace warpside::ct
