// Decides which devices an engine uses.
#pragma once

#include <vector>

#include "host/devices/device_group.h"
#include "warpside/engine_options.h"

namespace warpside {

// Whether the engine is to start without its GPUs.
bool defers_gpus(const EngineOptions& options);

// The devices that an engine starts with. Throws std::runtime_error if the back end cannot run here. Without
// `find_gpus`, CUDA finds them.
std::vector<DeviceGroup> find_devices(const EngineOptions& options, const GpuFinder& find_gpus = {});

// The GPUs of an engine that can do without. If there are none, it warns of the reason, unless the machine
// has neither a card nor a driver.
std::vector<DeviceGroup> find_optional_gpus(const EngineOptions& options, const GpuFinder& find_gpus);

}  // namespace warpside
