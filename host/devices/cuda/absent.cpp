#include <stdexcept>

#include "host/devices/cuda/find_gpus.h"

namespace warpside {

std::string why_no_gpu() { return "this build has no CUDA back end"; }

std::vector<DeviceGroup> find_cuda_gpus(const EngineOptions& /*options*/) {
  throw std::runtime_error(why_no_gpu());
}

}  // namespace warpside
