// Finds the GPUs.
#include <algorithm>
#include <stdexcept>

#include "host/crews.h"
#include "host/cuda/cuda_device.h"
#include "host/cuda/runtime.h"

namespace warpside {
namespace {

// While one stream copies or regroups, the other computes.
constexpr int kStreamsPerGpu = 2;
constexpr size_t kDefaultJobsPerSm = 256;
constexpr int kOldestMajorVersion = 8;

struct Gpu {
  int ordinal;
  cudaDeviceProp properties;
};

// Throws if there is none that the kernels can run on.
std::vector<Gpu> usable_gpus() {
  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), "find a GPU");
  std::vector<Gpu> gpus;
  for (int ordinal = 0; ordinal < count; ordinal++) {
    Gpu gpu{ordinal, {}};
    cuda::check(cudaGetDeviceProperties(&gpu.properties, ordinal), "describe a GPU");
    if (gpu.properties.major >= kOldestMajorVersion) gpus.push_back(gpu);
  }
  if (gpus.empty()) throw std::runtime_error("there is no GPU of compute capability 8.0 or later");
  return gpus;
}

}  // namespace

std::string why_no_gpu() {
  try {
    usable_gpus();
    return {};
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

Crew hire_gpu_crew(const EngineOptions& options) {
  Crew crew{"cuda", "cuda (", {.most = options.max_batch, .multiple = kWarpSize}};
  const auto plans = std::make_shared<ShapedPlans>();
  for (const auto& [ordinal, properties] : usable_gpus()) {
    crew.description.append(crew.devices.empty() ? "" : ", ").append(properties.name);
    if (options.max_batch == 0) {
      crew.appetite.most = std::max(crew.appetite.most, kDefaultJobsPerSm * properties.multiProcessorCount);
    }
    for (int i = 0; i < kStreamsPerGpu; i++) {
      crew.devices.push_back(std::make_unique<CudaDevice>(kCudaKernels, ordinal, options.gpu_block, plans));
    }
  }
  crew.description += ")";
  return crew;
}

}  // namespace warpside
