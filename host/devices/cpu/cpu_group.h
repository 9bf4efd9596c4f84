// The CPU's threads, as a group of devices.
#pragma once

#include "host/devices/cpu/backend.h"
#include "host/devices/device_group.h"

namespace warpside {

// Of a device that has no lone kernels.
DeviceProfile cpu_profile(const CpuBackend& backend, const EngineOptions& options);

// Throws as cpu_backend does.
DeviceGroup cpu_group(const EngineOptions& options);

}  // namespace warpside
