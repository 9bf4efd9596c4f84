#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/scheduler/device.h"
#include "host/scheduler/speed_estimate.h"

namespace warpside {

// Equal devices: the CPU threads, or the streams of one GPU.
struct DeviceGroup {
  std::string name;
  std::string backend;
  std::string description;
  DeviceProfile profile;
  std::vector<std::unique_ptr<Device>> devices{};
};

}  // namespace warpside
