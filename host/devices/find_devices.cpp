#include "host/devices/find_devices.h"

#include <stdexcept>
#include <string>
#include <utility>

#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/cpu_group.h"
#include "host/devices/cuda/find_gpus.h"
#include "host/devices/cuda/nvidia.h"

namespace warpside {
namespace {

std::vector<DeviceGroup> find_required_gpus(const EngineOptions& options, const GpuFinder& find_gpus) {
  try {
    return find_gpus ? find_gpus(options) : find_cuda_gpus(options);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error((options.require_gpu ? "a GPU is required, but " : "") +
                             std::string(error.what()));
  }
}

}  // namespace

std::string why_unavailable(Backend backend) {
  return backend == Backend::kCuda ? why_no_gpu() : why_no_cpu_backend(backend);
}

bool defers_gpus(const EngineOptions& options) {
  return options.backend == Backend::kAuto && options.defer_gpus && !options.require_gpu &&
         !options.self_test;
}

std::vector<DeviceGroup> find_optional_gpus(const EngineOptions& options, const GpuFinder& find_gpus) {
  try {
    return find_gpus ? find_gpus(options) : find_cuda_gpus(options);
  } catch (const std::runtime_error& error) {
    if (options.on_warning && (find_gpus || has_nvidia_card_or_driver()))
      options.on_warning(std::string("computing without a GPU: ") + error.what());
    return {};
  }
}

std::vector<DeviceGroup> find_devices(const EngineOptions& options, const GpuFinder& find_gpus) {
  const bool may_use_gpus = options.backend == Backend::kAuto || options.backend == Backend::kCuda;
  if (options.require_gpu && !may_use_gpus)
    throw std::runtime_error("a GPU is required, but the back end is a CPU's");
  std::vector<DeviceGroup> groups;
  if (options.backend != Backend::kCuda) groups.push_back(cpu_group(options));
  if (!may_use_gpus || defers_gpus(options)) return groups;
  const bool is_required = options.backend == Backend::kCuda || options.require_gpu;
  for (DeviceGroup& gpu :
       is_required ? find_required_gpus(options, find_gpus) : find_optional_gpus(options, find_gpus)) {
    gpu.profile.is_required = is_required;
    groups.push_back(std::move(gpu));
  }
  return groups;
}

}  // namespace warpside
