// Finds the devices that an engine can use.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "host/cpu/kernel.h"
#include "host/device.h"
#include "host/queue.h"
#include "warpside/engine.h"

namespace warpside {

// Devices of one back end.
struct Crew {
  std::string backend;
  std::string description;
  Appetite appetite;
  std::vector<std::unique_ptr<Device>> devices{};
};

inline constexpr size_t kDefaultCpuBatch = 64;

// Throws std::runtime_error if the back end cannot run here, or if an option is out of range.
std::vector<Crew> hire_crews(const EngineOptions& options);

// The kernels of a CPU back end, or of the fastest. Throws likewise.
const CpuKernels& cpu_kernels(Backend backend);

// From cuda/crew.cpp, or from cuda/absent.cpp in a build without CUDA.
std::string why_no_gpu();
Crew hire_gpu_crew(const EngineOptions& options);

}  // namespace warpside
