// A GPU that takes no time, to measure how many jobs the host can carry. Its results are meaningless.
#pragma once

#include <vector>

#include "host/devices/device_group.h"
#include "warpside/engine_options.h"

namespace warpside::bench {

// One card with the shape of an H100. The host does all for it that it does for a real one, short of calling
// CUDA: it stages the jobs, orders every launch and reads every report.
std::vector<DeviceGroup> stand_in_gpu(const EngineOptions& options);

}  // namespace warpside::bench
