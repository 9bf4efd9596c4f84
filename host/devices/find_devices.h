// Finds the devices that an engine can use.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "host/devices/cpu/kernel.h"
#include "host/scheduler/device.h"
#include "host/scheduler/speed_estimate.h"
#include "warpside/engine.h"

namespace warpside {

// Equal devices: the CPU threads, or the streams of one GPU.
struct DeviceGroup {
  std::string name;
  std::string backend;
  std::string description;
  DeviceProfile profile;
  std::vector<std::unique_ptr<Device>> devices{};
};

// While one stream copies or regroups, the other computes.
inline constexpr int kStreamsPerGpu = 2;
// How long a GPU takes for a unit of cost in a lone warp, before anything is measured. A product of 512 bits
// keeps the integer multiplier for about 1,000 clocks, and there are some waits.
inline constexpr double kGpuSecondsPerCost = 0.8e-6;

// Whether the engine is to start without its GPUs.
bool defers_gpus(const EngineOptions& options);

// Returns the options, or throws std::runtime_error if one is out of range.
EngineOptions checked(EngineOptions options);

// The groups that an engine starts with. Throws std::runtime_error if the back end cannot run here. Without
// `find_gpus`, CUDA finds them.
std::vector<DeviceGroup> find_devices(const EngineOptions& options, const GpuFinder& find_gpus = {});

// The GPUs of an engine that can do without. If there are none, it warns of the reason, unless the machine
// has neither a card nor a driver.
std::vector<DeviceGroup> find_optional_gpus(const EngineOptions& options, const GpuFinder& find_gpus);

// The kernels of a CPU back end, or of the fastest. Throws likewise.
const CpuKernels& cpu_kernels(Backend backend);

DeviceProfile cpu_profile(const CpuKernels& kernels, const EngineOptions& options);
// Of one stream.
DeviceProfile gpu_profile(size_t sms, const EngineOptions& options);

// From cuda/group.cpp, or from cuda/absent.cpp in a build without CUDA. The second throws
// std::runtime_error with the reason that the first gives.
std::string why_no_gpu();
std::vector<DeviceGroup> find_cuda_gpus(const EngineOptions& options);

}  // namespace warpside
