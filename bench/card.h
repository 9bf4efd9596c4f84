// What stream_bench measures on the first GPU itself, apart from any engine.
#pragma once

#include <cstddef>

#include "warpside/engine.h"

namespace warpside::bench {

// Jobs a second, in the time of the kernels alone. As many jobs as the GPU runs at once go from their start
// to their end, and a launch that uses a part of the GPU counts for that part of its time. Requires a
// well-formed request with a curve for each item, which the jobs repeat.
double kernel_only_rate(const Request& request, const EngineOptions& options);

// By this process and any other.
size_t device_bytes_in_use();

}  // namespace warpside::bench
