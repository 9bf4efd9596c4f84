// Finds the GPUs.
#include <algorithm>
#include <stdexcept>

#include "host/crews.h"
#include "host/cuda/cuda_device.h"
#include "host/cuda/runtime.h"
#include "params/embedded.h"

namespace warpside {
namespace {

// While one stream copies or regroups, the other computes.
constexpr int kStreamsPerGpu = 2;
constexpr size_t kDefaultJobsPerSm = 256;
// Each of an SM's four schedulers can keep its multipliers nearly busy with one warp.
constexpr size_t kWidthPerSm = 128;
// A product of 512 bits then takes 2,048 clocks of integer multiplies, and some waits for memory.
constexpr double kSecondsPerProduct = 1.3e-6;
constexpr int kOldestMajorVersion = 8;

struct Card {
  int ordinal;
  cudaDeviceProp properties;
};

// Throws if there is none that the kernels can run on.
std::vector<Card> usable_gpus() {
  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), "find a GPU");
  std::vector<Card> gpus;
  for (int ordinal = 0; ordinal < count; ordinal++) {
    Card gpu{ordinal, {}};
    cuda::check(cudaGetDeviceProperties(&gpu.properties, ordinal), "describe a GPU");
    if (gpu.properties.major >= kOldestMajorVersion) gpus.push_back(gpu);
  }
  if (gpus.empty()) throw std::runtime_error("there is no GPU of compute capability 8.0 or later");
  return gpus;
}

Tuner::Options tuning(const EngineOptions& options, const std::string& name, size_t jobs) {
  Tuner::Options tuning{.multipliers = {}, .blocks = {64, 32, 128, 256}, .jobs = jobs};
  if (options.gpu_block > 0) tuning.blocks = {options.gpu_block};
  if (options.gpu_multiplier != GpuMultiplier::kFp64)
    tuning.multipliers.push_back({"integer", kIntegerKernels, kIntegerChains});
  if (options.gpu_multiplier != GpuMultiplier::kInteger)
    tuning.multipliers.push_back({"fp64", kFp64Kernels, kFp64Chains});
  tuning.on_choice = [name, notice = options.on_notice](int field, std::string_view multiplier, int block) {
    if (!notice) return;
    notice(name + " computes in " + std::string(kCatalog.fields[field].name) + " with the " +
           std::string(multiplier) + " multiplier, in blocks of " + std::to_string(block));
  };
  return tuning;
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

std::vector<Crew> hire_gpu_crews(const EngineOptions& options) {
  std::vector<Crew> crews;
  for (const auto& [ordinal, properties] : usable_gpus()) {
    const auto sms = static_cast<size_t>(properties.multiProcessorCount);
    const size_t most = options.max_batch > 0 ? options.max_batch : kDefaultJobsPerSm * sms;
    Crew crew{"gpu" + std::to_string(ordinal),
              "cuda",
              "cuda (" + std::to_string(ordinal) + ": " + properties.name + ")",
              {.lanes = kWarpSize,
               .width = kWidthPerSm * sms / kStreamsPerGpu,
               .most = most,
               .merges = true,
               .seconds_per_cost = kSecondsPerProduct}};
    const auto gpu = std::make_shared<Gpu>(
        ordinal, tuning(options, crew.description, std::min(most, kDefaultJobsPerSm * sms)));
    for (int i = 0; i < kStreamsPerGpu; i++) crew.devices.push_back(std::make_unique<CudaDevice>(gpu));
    crews.push_back(std::move(crew));
  }
  return crews;
}

}  // namespace warpside
