// Finds the devices that an engine can use.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "host/cpu/kernel.h"
#include "host/device.h"
#include "host/scheduler/pace.h"
#include "warpside/engine.h"

namespace warpside {

// Equal devices: the CPU threads, or the streams of one GPU.
struct Crew {
  std::string name;
  std::string backend;
  std::string description;
  Profile profile;
  std::vector<std::unique_ptr<Device>> devices{};
};

// Throws std::runtime_error if the back end cannot run here, or if an option is out of range.
std::vector<Crew> hire_crews(const EngineOptions& options);

// The kernels of a CPU back end, or of the fastest. Throws likewise.
const CpuKernels& cpu_kernels(Backend backend);

Profile cpu_profile(const CpuKernels& kernels, const EngineOptions& options);

// From cuda/crew.cpp, or from cuda/absent.cpp in a build without CUDA.
std::string why_no_gpu();
std::vector<Crew> hire_gpu_crews(const EngineOptions& options);

}  // namespace warpside
