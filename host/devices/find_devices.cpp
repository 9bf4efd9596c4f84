#include "host/devices/find_devices.h"

#include <sched.h>

#include <algorithm>
#include <stdexcept>
#include <thread>

#include "host/devices/cpu/cpu_device.h"
#include "host/devices/cuda/nvidia.h"
#include "host/devices/cuda/resident_jobs.h"

namespace warpside {
namespace {

constexpr size_t kDefaultCpuBatch = 64;
// How long other calls wait for a CPU worker. A pause repeats the baby steps of one isogeny, so much shorter
// slices would cost the largest fields more than a percent.
constexpr std::chrono::milliseconds kCpuSlice{25};
constexpr size_t kDefaultJobsPerSm = 256;
// Each of an SM's four schedulers can keep its multipliers nearly busy with one warp.
constexpr size_t kWidthPerSm = 128;

// Null if this CPU cannot run them. The tests also check that the operating system saves the registers.
const CpuKernels* kernels_if_supported(Backend backend) {
#ifdef __x86_64__
  if (backend == Backend::kAvx512 && __builtin_cpu_supports("avx512f") &&
      __builtin_cpu_supports("avx512ifma"))
    return &kIfmaKernels;
  if (backend == Backend::kAvx2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return &kAvx2Kernels;
#endif
  return backend == Backend::kPortable ? &kPortableKernels : nullptr;
}

// What serves the jobs of thin packs.
CpuDevice::Kernels lone_kernels([[maybe_unused]] const CpuKernels& wide) {
#ifdef __x86_64__
  if (&wide == &kIfmaKernels) return {kIfmaLoneKernels, kIfmaLoneChains};
  if (&wide == &kAvx2Kernels) return {kPortableKernels.plain, kPortableChains};
#endif
  return {};
}

int usable_cpus() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) return CPU_COUNT(&cpus);
  return static_cast<int>(std::thread::hardware_concurrency());  // There are more than the set can hold.
}

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

bool may_use_gpus(const EngineOptions& options) {
  return options.backend == Backend::kAuto || options.backend == Backend::kCuda;
}

DeviceGroup cpu_group(const EngineOptions& options) {
  const CpuKernels& kernels = cpu_kernels(options.backend);
  const int threads = options.threads > 0 ? options.threads : usable_cpus();
  const std::string name(kernels.name);
  DeviceGroup group{"cpu", name, name + " (" + std::to_string(threads) + (threads == 1 ? " thread)" : " threads)"),
            cpu_profile(kernels, options)};
  const auto plans = std::make_shared<ShapedPlans>();
  const CpuDevice::Kernels wide{kernels.plain, kernels.chains};
  const CpuDevice::Kernels lone = lone_kernels(kernels);
  for (const CpuKernel& kernel : lone.actions) group.profile.most_alone.push_back(kernel.jobs_in_time_of_pack);
  const SliceOptions slices{kCpuSlice, options.lock_memory ? locked_memory() : WipingAllocator<uint8_t>()};
  for (int i = 0; i < threads; i++)
    group.devices.push_back(std::make_unique<CpuDevice>(wide, lone, plans, slices));
  return group;
}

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
  if (backend == Backend::kCuda) return why_no_gpu();
  if (backend == Backend::kAuto || kernels_if_supported(backend) != nullptr) return {};
  return backend == Backend::kAvx512 ? "this CPU has no AVX-512 IFMA" : "this CPU has no AVX2 with FMA";
}

const CpuKernels& cpu_kernels(Backend backend) {
  require(backend != Backend::kCuda, "this needs a CPU back end");
  for (const Backend candidate : {Backend::kAvx512, Backend::kAvx2, Backend::kPortable}) {
    const CpuKernels* kernels = kernels_if_supported(candidate);
    if (kernels != nullptr && (backend == candidate || backend == Backend::kAuto)) return *kernels;
  }
  throw std::runtime_error(why_unavailable(backend));
}

DeviceProfile cpu_profile(const CpuKernels& kernels, const EngineOptions& options) {
  const auto lanes = static_cast<size_t>(kernels.plain[0].lanes);
  return {.lanes = lanes,
          .width = lanes,
          .largest_batch = options.max_batch > 0 ? options.max_batch : kDefaultCpuBatch,
          .merges = false,
          .seconds_per_cost = kernels.seconds_per_product};
}

DeviceProfile gpu_profile(size_t sms, const EngineOptions& options) {
  return {.lanes = kWarpSize,
          .width = kWidthPerSm * sms / kStreamsPerGpu,
          .largest_batch = options.max_batch > 0 ? options.max_batch : kDefaultJobsPerSm * sms,
          .merges = true,
          .seconds_per_cost = kGpuSecondsPerCost};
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

EngineOptions checked(EngineOptions options) {
  require(options.threads >= 0 && options.threads <= 4096, "there may be 4096 threads at most");
  require(options.max_batch <= size_t{1} << 20, "a batch may have 1048576 items at most");
  require(options.max_delay.count() >= 0 && options.max_delay <= std::chrono::hours(1),
          "the delay of a batch must be from zero to an hour");
  require(options.max_wait.count() >= 0 && options.max_wait <= std::chrono::hours(24),
          "the longest wait must be from zero to a day");
  require(options.gpu_block >= 0 && options.gpu_block <= 256 && options.gpu_block % 32 == 0,
          "a GPU block must be a multiple of 32 threads, up to 256");
  require(options.gpu_registers == 0 || options.gpu_registers == 168 || options.gpu_registers == 255,
          "a GPU thread may have 168 or 255 registers");
  require(options.gpu_slice.count() >= 0 && options.gpu_slice <= std::chrono::hours(1),
          "a GPU's slice of time must be from zero to an hour");
  require(may_use_gpus(options) || !options.require_gpu, "a GPU is required, but the back end is a CPU's");
  return options;
}

std::vector<DeviceGroup> find_devices(const EngineOptions& options, const GpuFinder& find_gpus) {
  std::vector<DeviceGroup> groups;
  if (options.backend != Backend::kCuda) groups.push_back(cpu_group(options));
  if (!may_use_gpus(options) || defers_gpus(options)) return groups;
  const bool is_required = options.backend == Backend::kCuda || options.require_gpu;
  for (DeviceGroup& gpu : is_required ? find_required_gpus(options, find_gpus)
                               : find_optional_gpus(options, find_gpus)) {
    gpu.profile.is_required = is_required;
    groups.push_back(std::move(gpu));
  }
  return groups;
}

}  // namespace warpside
