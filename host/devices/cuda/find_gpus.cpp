#include "host/devices/cuda/find_gpus.h"

#include <functional>
#include <stdexcept>

#include "host/devices/cuda/cuda_device.h"
#include "host/devices/cuda/gpu_profile.h"
#include "host/devices/cuda/runtime.h"
#include "params/chain_fields.h"

namespace warpside {
namespace {

// Cards with full FP64 units have a ratio of 2 or 4, and the others one of 32 or more.
constexpr int kLargestUsefulFp64Ratio = 4;
constexpr int kOldestMajorVersion = 8;

struct Card {
  int ordinal;
  cudaDeviceProp properties;
};

std::string name_of(const Card& card) { return std::to_string(card.ordinal) + ": " + card.properties.name; }

// Throws if there is none that the kernels can run on. Otherwise it reports the others to `warn`.
std::vector<Card> usable_gpus(const std::function<void(std::string_view)>& warn) {
  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), "find a GPU");
  std::vector<Card> usable;
  std::vector<Card> old;
  for (int ordinal = 0; ordinal < count; ordinal++) {
    Card card{ordinal, {}};
    cuda::check(cudaGetDeviceProperties(&card.properties, ordinal), "describe a GPU");
    (card.properties.major >= kOldestMajorVersion ? usable : old).push_back(card);
  }
  if (usable.empty()) throw std::runtime_error("there is no GPU of compute capability 8.0 or later");
  for (const Card& card : old) {
    if (warn) warn("GPU " + name_of(card) + " is not used: its compute capability is below 8.0");
  }
  return usable;
}

GpuOptions options_for(const Card& card, const DeviceGroup& group, const EngineOptions& options) {
  const int fp64_ratio = cuda::attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, card.ordinal);
  GpuOptions gpu{.ordinal = card.ordinal,
                 .workloads = {{Actions(), kCudaActions}, {Chains(kChainFields), kCudaChains}},
                 .limits = {options.gpu_multiplier, options.gpu_registers, options.gpu_block,
                            fp64_ratio <= kLargestUsefulFp64Ratio},
                 .most_jobs = kStreamsPerGpu * group.profile.largest_batch,
                 .slice = options.gpu_slice};
  if (options.on_notice) {
    gpu.on_notice = [name = group.description, notify = options.on_notice](const std::string& notice) {
      notify(name + " " + notice);
    };
  }
  return gpu;
}

bool needs_fp64(const Gpu& gpu, const Program& program) {
  bool needs = false;
  Workloads::with_workload_of(
      program, [&]<class W>() { needs = gpu.workload<W>().kernels[kernel_of<W>(program)].needs_fp64(); });
  return needs;
}

bool is_widest(const Program& program) {
  return program.workload == Actions::kName &&
         &kCudaActions[kernel_of<Actions>(program)] == &kCudaActions.back();
}

}  // namespace

std::string why_no_gpu() {
  try {
    usable_gpus({});
    return {};
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::vector<DeviceGroup> find_cuda_gpus(const EngineOptions& options) {
  std::vector<DeviceGroup> groups;
  for (const Card& card : usable_gpus(options.on_warning)) {
    DeviceGroup group{"gpu" + std::to_string(card.ordinal), "cuda", "cuda (" + name_of(card) + ")",
                      gpu_profile(card.properties.multiProcessorCount, options)};
    const auto gpu = std::make_shared<Gpu>(options_for(card, group, options));
    // With slow FP64 it would be no faster than a few CPU cores, and its launches would last for seconds.
    const bool is_slow = !gpu->options.limits.has_fast_fp64 && options.gpu_multiplier != GpuMultiplier::kFp64;
    // A heavy job has megabytes of scratch, so too few would fit to keep a GPU busy.
    group.profile.declines = [gpu, is_slow](const Kind& kind) {
      return kind.is_heavy || (is_slow && needs_fp64(*gpu, kind.program)) ||
             (gpu->lacks_room_for_widest && is_widest(kind.program));
    };
    for (int i = 0; i < kStreamsPerGpu; i++) group.devices.push_back(std::make_unique<CudaDevice>(gpu));
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace warpside
