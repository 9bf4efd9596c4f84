// Finds the GPUs that CUDA offers. In a build without CUDA, absent.cpp takes the place of find_gpus.cpp.
#pragma once

#include <string>
#include <vector>

#include "host/devices/device_group.h"
#include "warpside/engine_options.h"

namespace warpside {

// Empty if there is one.
std::string why_no_gpu();

// Throws std::runtime_error with that reason if there is none.
std::vector<DeviceGroup> find_cuda_gpus(const EngineOptions& options);

}  // namespace warpside
